region: chest
anatomy:
  lung:
    lung: pulmonary
findings:
  lung:
    pulmonary nodule: nodule @
