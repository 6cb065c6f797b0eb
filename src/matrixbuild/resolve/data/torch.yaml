# PyTorch's releases, oldest first. docs/rules.md says where each column comes from.
#
#   commit        the release's commit; without one, a compile asks git for the tag
#   python        the Pythons that the release supports, and has wheels for
#   cuda          the CUDA versions that its source compiles with
#   pybind        the PyPI release that matches the bundled pybind11
#   pypi          the CUDA of PyPI's wheel
#   index, conda  the builds in PyTorch's own index, and in conda-forge
#   conda_*       conda-forge's Pythons and pybind11 where they differ, and its companions
releases:
  0.3.0:
    {date: 2017-12-05, commit: af3964a8725236c78ce969b827fdeee1c5c54110,
     python: 3.6..3.6, cuda: 8.0..9.1, pybind: 2.2.1, torchvision: 0.2.0,
     index: cpu 8.0 9.0}
  0.3.1:
    {date: 2018-02-14,
     python: 3.6..3.6, cuda: 8.0..9.1, pybind: 2.2.1, torchvision: 0.2.0,
     index: cpu 8.0 9.0 9.1}
  0.4.0:
    {date: 2018-04-24, commit: 3749c581b79cba49f511b19fa02c0f50fa05b250,
     python: 3.6..3.6, cuda: 8.0..10.0, pybind: 2.2.3, torchvision: 0.2.1,
     index: cpu 8.0 9.0 9.1}
  0.4.1:
    {date: 2018-07-26, commit: a24163a95edb193ff7b06e98cd69bf7cfd4c0d2f,
     python: 3.6..3.7, cuda: 8.0..10.0, pybind: 2.2.3, torchvision: 0.2.1,
     index: cpu 8.0 9.0 9.2}
  1.0.0:
    {date: 2018-12-07, commit: db5d3131d16f57abd4f13d3f4b885d5f67bf6644,
     python: 3.6..3.7, cuda: 8.0..10.2, pybind: 2.2.4, torchvision: 0.2.1,
     pypi: 9.0, index: cpu 8.0 9.0 10.0}
  1.0.1:
    {date: 2019-02-05, commit: 83221655a8237ca80f9673dad06a98d34c43e546,
     python: 3.6..3.7, cuda: 8.0..10.2, pybind: 2.2.4, torchvision: 0.2.2,
     pypi: 9.0, index: cpu 8.0 9.0 10.0}
  1.1.0:
    {date: 2019-04-30, commit: 142c973f4179e768164cd578951489e89021b29c,
     python: 3.6..3.7, cuda: 8.0..10.2, pybind: 2.3.0, torchvision: 0.3.0,
     pypi: 9.0, index: cpu 9.0 10.0}
  1.2.0:
    {date: 2019-08-08, commit: 8554416a199c4cec01c60c7015d8301d2bb39b64,
     python: 3.6..3.7, cuda: 9.0..10.2, pybind: 2.3.0, torchvision: 0.4.0, torchaudio: 0.3.0,
     pypi: 10.0, index: cpu 9.2 10.0}
  1.3.0:
    {date: 2019-10-10, commit: de394b672d0346f2f387a8bb1a1280d5d2eaf9cb,
     python: 3.6..3.7, cuda: 9.0..10.2, pybind: 2.3.0, torchvision: 0.4.1, torchaudio: 0.3.1,
     pypi: 10.1, index: cpu 9.2 10.0 10.1}
  1.3.1:
    {date: 2019-11-07, commit: ee77ccbb6da4e2efd83673e798acf7081bc03564,
     python: 3.6..3.7, cuda: 9.0..10.2, pybind: 2.3.0, torchvision: 0.4.2, torchaudio: 0.3.2,
     pypi: 10.1, index: cpu 9.2 10.0 10.1}
  1.4.0:
    {date: 2020-01-15, commit: 7f73f1d591afba823daa4a99a939217fb54d7688,
     python: 3.6..3.8, cuda: 9.0..10.2, pybind: 2.3.0, torchvision: 0.5.0, torchaudio: 0.4.0,
     pypi: 10.1, index: cpu 9.2 10.0 10.1}
  1.4.1:
    {date: 2020-03-23, commit: 74044638f755cd8667bedc73da4dbda4aa64c948,
     python: 3.6..3.8, cuda: 9.0..10.2, pybind: 2.3.0}
  1.5.0:
    {date: 2020-04-21, commit: 4ff3872a2099993bf7e8c588f7182f3df777205b,
     python: 3.6..3.8, cuda: 9.0..10.2, pybind: 2.3.0, torchvision: 0.6.0, torchaudio: 0.5.0,
     pypi: 10.2, index: cpu 9.2 10.1 10.2}
  1.5.1:
    {date: 2020-06-18, commit: 3c31d73c875d9a4a6ea8a843b9a0d1b19fbe36f3,
     python: 3.6..3.8, cuda: 9.0..10.2, pybind: 2.3.0, torchvision: 0.6.1, torchaudio: 0.5.1,
     pypi: 10.2, index: cpu 9.2 10.1 10.2}
  1.6.0:
    {date: 2020-07-28, commit: b31f58de6fa8bbda5353b3c77d9be4914399724d,
     python: 3.6..3.8, cuda: 9.2..11.4, pybind: 2.3.0, torchvision: 0.7.0, torchaudio: 0.6.0,
     pypi: 10.2, index: cpu 9.2 10.1 10.2, conda: cpu 9.2 10.0 10.1 10.2,
     conda_python: 3.6..3.9}
  1.7.0:
    {date: 2020-10-27, commit: e85d494707b835c12165976b8442af54b9afcb26,
     python: 3.6..3.8, cuda: 9.2..11.4, pybind: 2.3.0, torchvision: 0.8.1, torchaudio: 0.7.0,
     pypi: 10.2, index: cpu 9.2 10.1 10.2 11.0}
  1.7.1:
    {date: 2020-12-10, commit: 57bffc3a8e4fee0cce31e1ff1f662ccf7b16db57,
     python: 3.6..3.9, cuda: 9.2..11.4, pybind: 2.6.1, torchvision: 0.8.2, torchaudio: 0.7.2,
     pypi: 10.2, index: cpu 9.2 10.1 10.2 11.0, conda: cpu 9.2 10.1 10.2 11.0,
     conda_torchvision: 0.8.2}
  1.8.0:
    {date: 2021-03-04, commit: 37c1f4a7fef115d719104e871d0cf39434aa9d56,
     python: 3.6..3.9, cuda: 9.2..11.4, pybind: 2.6.2, torchvision: 0.9.0, torchaudio: 0.8.0,
     pypi: 10.2, index: cpu 10.1 10.2 11.1, conda: cpu 10.2 11.0 11.1 11.2,
     conda_torchvision: 0.9.1}
  1.8.1:
    {date: 2021-03-25, commit: 56b43f4fec1f76953f15a627694d4bba34588969,
     python: 3.6..3.9, cuda: 9.2..11.4, pybind: 2.6.2, torchvision: 0.9.1, torchaudio: 0.8.1,
     pypi: 10.2, index: cpu 10.1 10.2 11.1}
  1.8.2:
    {date: 2021-08-17, commit: e0495a7aa104471d95dc85a1b8f6473fbcc427a8,
     python: 3.6..3.9, cuda: 9.2..11.4, pybind: 2.6.2}
  1.9.0:
    {date: 2021-06-15, commit: d69c22dd61a2f006dcfe1e3ea8468a3ecaf931aa,
     python: 3.6..3.9, cuda: 9.2..11.4, pybind: 2.6.2, torchvision: 0.10.0, torchaudio: 0.9.0,
     pypi: 10.2, index: cpu 10.2 11.1, conda: cpu 10.2 11.0 11.1 11.2,
     conda_torchvision: 0.10.0}
  1.9.1:
    {date: 2021-09-20, commit: dfbd030854359207cb3040b864614affeace11ce,
     python: 3.6..3.9, cuda: 9.2..11.4, pybind: 2.6.2, torchvision: 0.10.1, torchaudio: 0.9.1,
     pypi: 10.2, index: cpu 10.2 11.1, conda: cpu 10.2 11.0 11.1 11.2,
     conda_torchvision: 0.10.1}
  1.10.0:
    {date: 2021-10-21, commit: 36449ea93134574c2a22b87baad3de0bf8d64d42,
     python: 3.6..3.9, cuda: 10.2..11.4, pybind: 2.6.2, torchvision: 0.11.1, torchaudio: 0.10.0,
     pypi: 10.2, index: cpu 10.2 11.1 11.3, conda: cpu 10.2 11.0 11.1 11.2,
     conda_python: 3.7..3.9, conda_torchvision: 0.11.2}
  1.10.1:
    {date: 2021-12-15, commit: 302ee7bfb604ebef384602c56e3853efed262030,
     python: 3.6..3.9, cuda: 10.2..11.4, pybind: 2.6.2, torchvision: 0.11.2, torchaudio: 0.10.1,
     pypi: 10.2, index: cpu 10.2 11.1 11.3, conda: cpu 10.2 11.0 11.1 11.2,
     conda_python: 3.7..3.9, conda_torchvision: 0.11.2}
  1.10.2:
    {date: 2022-01-27, commit: 71f889c7d265b9636b93ede9d651c0a9c4bee191,
     python: 3.6..3.9, cuda: 10.2..11.4, pybind: 2.6.2, torchvision: 0.11.3, torchaudio: 0.10.2,
     pypi: 10.2, index: cpu 10.2 11.1 11.3, conda: cpu 10.2 11.0 11.1 11.2,
     conda_python: 3.7..3.9, conda_torchvision: 0.11.3}
  1.11.0:
    {date: 2022-03-10, commit: bc2c6edaf163b1a1330e37a6e34caf8c553e4755,
     python: 3.7..3.10, cuda: 10.2..11.8, pybind: 2.6.2, torchvision: 0.12.0, torchaudio: 0.11.0,
     pypi: 10.2, index: cpu 10.2 11.3 11.5, conda: cpu 10.2 11.0 11.1 11.2,
     conda_torchvision: 0.12.0}
  1.12.0:
    {date: 2022-06-28, commit: 67ece03c8cd632cce9523cd96efde6f2d1cc8121,
     python: 3.7..3.10, cuda: 10.2..11.8, pybind: 2.6.2, torchvision: 0.13.0, torchaudio: 0.12.0,
     pypi: 10.2, index: cpu 10.2 11.3 11.6, conda: cpu 10.2 11.0 11.1 11.2,
     conda_torchvision: 0.13.0}
  1.12.1:
    {date: 2022-08-05, commit: 664058fa83f1d8eede5d66418abff6e20bd76ca8,
     python: 3.7..3.10, cuda: 10.2..11.8, pybind: 2.6.2, torchvision: 0.13.1, torchaudio: 0.12.1,
     pypi: 10.2, index: cpu 10.2 11.3 11.6, conda: cpu 10.2 11.0 11.1 11.2,
     conda_torchvision: 0.13.0}
  1.13.0:
    {date: 2022-10-28, commit: 7c98e70d44abc7a1aead68b6ea6c8adc8c554db5,
     python: 3.7..3.11, cuda: 10.2..12.3, pybind: 2.10.0, torchvision: 0.14.0, torchaudio: 0.13.0,
     pypi: 11.7, index: cpu 11.6 11.7, conda: cpu 11.2,
     conda_python: 3.8..3.11, conda_torchvision: 0.14.0}
  1.13.1:
    {date: 2022-12-15, commit: 49444c3e546bf240bed24a101e747422d1f8a0ee,
     python: 3.7..3.11, cuda: 10.2..12.3, pybind: 2.10.0, torchvision: 0.14.1, torchaudio: 0.13.1,
     pypi: 11.7, index: cpu 11.6 11.7, conda: cpu 11.2,
     conda_python: 3.8..3.11, conda_torchvision: 0.14.1}
  2.0.0:
    {date: 2023-03-15, commit: c263bd43e8e8502d4726643bc6fd046f0130ac0e,
     python: 3.8..3.11, cuda: 11.0..12.3, pybind: 2.10.1, torchvision: 0.15.1, torchaudio: 2.0.1,
     pypi: 11.7, index: cpu 11.7 11.8, conda: cpu 11.2,
     conda_torchvision: 0.15.2}
  2.0.1:
    {date: 2023-05-08, commit: e9ebda29d87ce0916ab08c06ab26fd3766a870e5,
     python: 3.8..3.11, cuda: 11.0..12.3, pybind: 2.10.1, torchvision: 0.15.2, torchaudio: 2.0.2,
     pypi: 11.7, index: cpu 11.7 11.8}
  2.1.0:
    {date: 2023-10-04, commit: 7bcf7da3a268b435777fe87c7794c382f444e86d,
     python: 3.8..3.11, cuda: 11.0..12.3, pybind: 2.11.1, torchvision: 0.16.0, torchaudio: 2.1.0,
     pypi: 12.1, index: cpu 11.8 12.1, conda: cpu 11.2 11.8 12.0,
     conda_python: 3.8..3.12, conda_torchvision: 0.16.1}
  2.1.1:
    {date: 2023-11-15, commit: 4c55dc50355d5e923642c59ad2a23d6ad54711e7,
     python: 3.8..3.11, cuda: 11.0..12.3, pybind: 2.11.1, torchvision: 0.16.1, torchaudio: 2.1.1,
     pypi: 12.1, index: cpu 11.8 12.1}
  2.1.2:
    {date: 2023-12-14, commit: a8e7c98cb95ff97bb30a728c6b2a1ce6bff946eb,
     python: 3.8..3.11, cuda: 11.0..12.3, pybind: 2.11.1, torchvision: 0.16.2, torchaudio: 2.1.2,
     pypi: 12.1, index: cpu 11.8 12.1, conda: cpu 11.2 11.8 12.0,
     conda_python: 3.8..3.12, conda_torchvision: 0.16.1}
  2.2.0:
    {date: 2024-01-30, commit: 8ac9b20d4b090c213799e81acf48a55ea8d437d6,
     python: 3.8..3.12, cuda: 11.0..12.3, pybind: 2.11.1, torchvision: 0.17.0, torchaudio: 2.2.0,
     pypi: 12.1, index: cpu 11.8 12.1}
  2.2.1:
    {date: 2024-02-22, commit: 6c8c5ad5eaf47a62fafbb4a2747198cbffbf1ff0,
     python: 3.8..3.12, cuda: 11.0..12.3, pybind: 2.11.1, torchvision: 0.17.1, torchaudio: 2.2.1,
     pypi: 12.1, index: cpu 11.8 12.1}
  2.2.2:
    {date: 2024-03-27, commit: 39901f229520a5256505ec24782f716ee7ddc843,
     python: 3.8..3.12, cuda: 11.0..12.3, pybind: 2.11.1, torchvision: 0.17.2, torchaudio: 2.2.2,
     pypi: 12.1, index: cpu 11.8 12.1}
  2.3.0:
    {date: 2024-04-24, commit: 97ff6cfd9c86c5c09d7ce775ab64ec5c99230f5d,
     python: 3.8..3.12, cuda: 11.0..12.3, pybind: 2.12.0, torchvision: 0.18.0, torchaudio: 2.3.0,
     pypi: 12.1, index: cpu 11.8 12.1, conda: cpu 11.8 12.0,
     conda_torchvision: 0.18.0}
  2.3.1:
    {date: 2024-06-05, commit: 63d5e9221bedd1546b7d364b5ce4171547db12a9,
     python: 3.8..3.12, cuda: 11.0..12.3, pybind: 2.12.0, torchvision: 0.18.1, torchaudio: 2.3.1,
     pypi: 12.1, index: cpu 11.8 12.1, conda: cpu 11.8 12.0,
     conda_torchvision: 0.18.1}
  2.4.0:
    {date: 2024-07-24, commit: d990dada86a8ad94882b5c23e859b88c0c255bda,
     python: 3.8..3.12, cuda: 11.0..12.9, pybind: 2.12.0, torchvision: 0.19.0, torchaudio: 2.4.0,
     pypi: 12.1, index: cpu 11.8 12.1 12.4, conda: cpu 11.8 12.0,
     conda_torchvision: 0.19.0}
  2.4.1:
    {date: 2024-09-04, commit: ee1b6804381c57161c477caa380a840a84167676,
     python: 3.8..3.12, cuda: 11.0..12.9, pybind: 2.12.0, torchvision: 0.19.1, torchaudio: 2.4.1,
     pypi: 12.1, index: cpu 11.8 12.1 12.4, conda: cpu 11.8 12.0,
     conda_python: 3.9..3.13, conda_torchvision: 0.19.1, conda_torchaudio: 2.4.1}
  2.5.0:
    {date: 2024-10-17, commit: 32f585d9346e316e554c8d9bf7548af9f62141fc,
     python: 3.9..3.13, cuda: 11.0..12.9, pybind: 2.13.5, torchvision: 0.20.0, torchaudio: 2.5.0,
     pypi: 12.4, index: cpu 11.8 12.1 12.4}
  2.5.1:
    {date: 2024-10-29, commit: a8d6afb511a69687bbb2b7e88a3cf67917e1697e,
     python: 3.9..3.13, cuda: 11.0..12.9, pybind: 2.13.5, torchvision: 0.20.1, torchaudio: 2.5.1,
     pypi: 12.4, index: cpu 11.8 12.1 12.4, conda: cpu 11.8 12.0 12.6,
     conda_pybind: 2.13.6, conda_torchvision: 0.20.1, conda_torchaudio: 2.5.1}
  2.6.0:
    {date: 2025-01-29, commit: 1eba9b3aa3c43f86f4a2c807ac8e12c4a7767340,
     python: 3.9..3.13, cuda: 11.0..12.9, pybind: 2.13.6, torchvision: 0.21.0, torchaudio: 2.6.0,
     pypi: 12.4, index: cpu 11.8 12.4 12.6, conda: cpu 12.6,
     conda_torchvision: 0.21.0, conda_torchaudio: 2.6.0}
  2.7.0:
    {date: 2025-04-23, commit: 134179474539648ba7dee1317959529fbd0e7f89,
     python: 3.9..3.13, cuda: 11.0..12.9, pybind: 2.13.6, torchvision: 0.22.0, torchaudio: 2.7.0,
     pypi: 12.6, index: cpu 11.8 12.6 12.8, conda: cpu 12.6,
     conda_torchvision: 0.22.0}
  2.7.1:
    {date: 2025-06-04, commit: e2d141dbde55c2a4370fac5165b0561b6af4798b,
     python: 3.9..3.13, cuda: 11.0..12.9, pybind: 2.13.6, torchvision: 0.22.1, torchaudio: 2.7.1,
     pypi: 12.6, index: cpu 11.8 12.6 12.8, conda: cpu 12.6 12.9,
     conda_torchvision: 0.22.0, conda_torchaudio: 2.7.1}
  2.8.0:
    {date: 2025-08-06, commit: ba56102387ef21a3b04b357e5b183d48f0afefc7,
     python: 3.9..3.13, cuda: 11.0..12.9, pybind: 2.13.6, torchvision: 0.23.0, torchaudio: 2.8.0,
     pypi: 12.8, index: cpu 12.6 12.8 12.9, conda: cpu 12.9,
     conda_python: 3.10..3.13, conda_torchvision: 0.23.0, conda_torchaudio: 2.8.0}
  2.9.0:
    {date: 2025-10-15, commit: 0fabc3ba44823f257e70ce397d989c8de5e362c1,
     python: 3.10..3.14, cuda: 12.0..13, pybind: 3.0.1, torchvision: 0.24.0, torchaudio: 2.9.0,
     pypi: 12.8, index: cpu 12.6 12.8 13.0}
  2.9.1:
    {date: 2025-11-12, commit: d38164a545b4a4e4e0cf73ce67173f70574890b6,
     python: 3.10..3.14, cuda: 12.0..13, pybind: 3.0.1, torchvision: 0.24.1, torchaudio: 2.9.1,
     pypi: 12.8, index: cpu 12.6 12.8 13.0, conda: cpu 12.9,
     conda_python: 3.10..3.13, conda_torchvision: 0.24.1, conda_torchaudio: 2.9.1}
  2.10.0:
    {date: 2026-01-21, commit: 449b1768410104d3ed79d3bcfe4ba1d65c7f22c0,
     python: 3.10..3.14, cuda: 12.0..13, pybind: 3.0.1, torchvision: 0.25.0, torchaudio: 2.10.0,
     pypi: 12.8, index: cpu 12.6 12.8 13.0, conda: cpu 12.9 13.0,
     conda_torchvision: 0.25.0, conda_torchaudio: 2.10.0}
  2.11.0:
    {date: 2026-03-23, commit: 70d99e998b4955e0049d13a98d77ae1b14db1f45,
     python: 3.10..3.14, cuda: 12.0..13, pybind: 3.0.1, torchvision: 0.26.0, torchaudio: 2.11.0,
     pypi: 13.0, index: cpu 12.6 12.8 13.0, conda: cpu 12.9 13.0}
  2.12.0:
    {date: 2026-05-13, commit: 0d62256a2b23365f8e1604297eb23a6545102aa8,
     python: 3.10..3.14, cuda: 12.1..13, pybind: 3.0.1, torchvision: 0.27.0, torchaudio: 2.11.0,
     pypi: 13.0, index: cpu 12.6 13.0 13.2}
  2.12.1:
    {date: 2026-06-17, commit: 7269437d655783a26cba32aa88195b741ff496aa,
     python: 3.10..3.14, cuda: 12.1..13, pybind: 3.0.1, torchvision: 0.27.1, torchaudio: 2.11.0,
     pypi: 13.0, index: cpu 12.6 13.0 13.2, conda: cpu 12.9 13.0,
     conda_torchvision: 0.27.1}
  2.13.0:
    {date: 2026-07-08, commit: cf30153c4c131c8164ee7798e5022d810682e2cb,
     python: 3.10..3.14, cuda: 12.1..13, pybind: 3.0.4, torchvision: 0.28.0, torchaudio: 2.11.0,
     pypi: 13.0, index: cpu 12.6 13.0 13.2, conda: cpu 12.9 13.0,
     conda_torchvision: 0.28.0}
  2.14.0:
    {date: 2026-09-02, commit: 2b3ec34829036a65cd9d1398ea72a0167dc37470,
     python: 3.10..3.14, cuda: 12.6..13, pybind: 3.1.0, torchvision: 0.29.0, torchaudio: 2.11.0,
     pypi: 13.0, index: cpu 12.6 13.0 13.2}
  2.14.1:
    {date: 2026-09-30, commit: 5c4886908584029761b579af026dcfb627c84070,
     python: 3.10..3.14, cuda: 12.6..13, pybind: 3.1.0, torchvision: 0.29.1, torchaudio: 2.11.0,
     pypi: 13.0, index: cpu 12.6 13.0 13.2, conda: cpu 12.9 13.0,
     conda_pybind: 3.0.4}
  2.15.0:
    {date: 2026-10-28, commit: d0f2af8b66b20da4baa50644c0cd3f887a2eae2e,
     python: 3.11..3.15, cuda: 12.6..13, pybind: 3.1.0, torchvision: 0.29.2, torchaudio: 2.11.1,
     pypi: 13.2, index: cpu 13.2}
  2.16.0:
    {date: 2026-12-17, commit: 3136e671b6655d0fc6b0ac390914ce030fdb473c,
     python: 3.11..3.15, cuda: 12.6..13, pybind: 3.1.0, torchvision: 0.29.2, torchaudio: 2.11.1,
     pypi: 13.2, index: cpu 13.2}

# Commits that resolve without asking git. `cuda` is the first choice where that axis is open.
commits:
  # DANet. The day is an estimate, and its users' working recipe has CUDA 8.0.
  fd25a2a86c6afa93c7062781d013ad5f41e0504b: {version: 0.5.0a0, date: 2018-07-01, cuda: 8.0}

# Debian's source packages, the variant `debian-source`. They compile against that release's libraries.
debian_trees:
  1.13.1: {os: debian12, cuda: cpu, pybind: 2.10.3}
  2.6.0: {os: debian13, cuda: cpu 12.4, pybind: 2.13.6}

# The GPU architectures that a build holds code for. The first row that matches is taken.
archs:
  - {when: {variant: conda-*, built_cuda: "<=9"}, value: 3.5 5.0 6.0 6.1 7.0}
  - {when: {variant: conda-*, built_cuda: 10}, value: 3.5 5.0 6.0 6.1 7.0 7.5}
  - {when: {variant: conda-*, built_cuda: 11.0}, value: 3.5 5.0 6.0 6.1 7.0 7.5 8.0}
  - {when: {variant: conda-*, built_cuda: 11.1..11.7}, value: 3.5 5.0 6.0 6.1 7.0 7.5 8.0 8.6}
  - {when: {variant: conda-*, built_cuda: 11.8}, value: 3.5 5.0 6.0 6.1 7.0 7.5 8.0 8.6 8.9+PTX}
  - {when: {variant: conda-*, built_cuda: 12.0..12.6}, value: 5.0 6.0 6.1 7.0 7.5 8.0 8.6 8.9 9.0+PTX}
  - {when: {variant: conda-*, built_cuda: 12}, value: 5.0 6.0 7.0 7.5 8.0 8.6 9.0 10.0 12.0+PTX}
  - {when: {built_cuda: 8}, value: 3.5 5.0 6.0}
  - {when: {built_cuda: 9, torch: "<=1.3.0"}, value: 3.5 5.0 6.0 7.0}
  - {when: {built_cuda: 9}, value: 3.7 5.0 6.0 7.0}
  - {when: {built_cuda: 10, torch: "<=1.3.0"}, value: 3.5 5.0 6.0 7.0 7.5}
  - {when: {variant: cu102|pypi-cu102, torch: ">=1.8"}, value: 3.7 5.0 6.0 7.0}
  - {when: {built_cuda: 10}, value: 3.7 5.0 6.0 7.0 7.5}
  - {when: {built_cuda: 11.0}, value: 3.7 5.0 6.0 7.0 7.5 8.0}
  - {when: {built_cuda: 11.1..11.7}, value: 3.7 5.0 6.0 7.0 7.5 8.0 8.6}
  - {when: {built_cuda: 11.8, torch: "<=1"}, value: 3.7 5.0 6.0 7.0 7.5 8.0 8.6}
  - {when: {built_cuda: 11.8}, value: 3.7 5.0 6.0 7.0 7.5 8.0 8.6 9.0}
  - {when: {built_cuda: 12.0..12.6}, value: 5.0 6.0 7.0 7.5 8.0 8.6 9.0}
  - {when: {built_cuda: 12, torch: "<=2.6"}, value: 5.0 6.0 7.0 7.5 8.0 8.6 9.0}
  - {when: {built_cuda: 12, torch: 2.8..2.10}, value: 7.0 7.5 8.0 8.6 9.0 10.0 12.0}
  - {when: {}, value: 7.5 8.0 8.6 9.0 10.0 12.0}

# _GLIBCXX_USE_CXX11_ABI of a build, which C++ code that links to it must share. Again the first match.
abis:
  - {when: {variant: conda-*|*-source}, value: 1}
  - {when: {variant: cu126, torch: 2.6}, value: 1}
  - {when: {torch: "<=2.6"}, value: 0}
  - {when: {}, value: 1}

# Whether a compile is a unity build unless told otherwise. Again the first match. An era is added once
# `python benchmarks/speed same` has shown its wheel to equal the plain one.
unity:
  - {when: {torch: 1.13}, value: 1}
  - {when: {torch: 2.6}, value: 1}
  - {when: {}, value: 0}
