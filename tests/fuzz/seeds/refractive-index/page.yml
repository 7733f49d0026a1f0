REFERENCES: "none"
DATA:
  - type: tabulated nk # both
    data: |
      0.4 1.5 0.1
      0.5 1.4 0.2
  - type: formula 2
    coefficients: 0 1
SPECS:
