/** Names that say how a finding looks or how big it is, and give way to any that says what it is. */
export const VAGUE_FINDINGS =
  /(?:lesion|opacity|density|lucency|intensity|abnormality|enhancement|uptake|filling defect|enlargement|^lymph node|^tube|^catheter)$/;
