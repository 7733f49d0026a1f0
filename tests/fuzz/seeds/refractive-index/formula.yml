DATA:
  - type: formula 2
    wavelength_range: 1 3
    coefficients: 0 3 1
  - type: tabulated k
    data: |
      1.5 0
      2 1e-6
      2.5 0
