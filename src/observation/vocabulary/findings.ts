/** Names that say how a finding looks or how big it is, and give way to any that says what it is. */
export const VAGUE_FINDINGS =
  /(?:lesion|opacity|density|lucency|intensity|abnormality|enhancement|uptake|filling defect|enlargement|^lymph node|^tube|^catheter)$/;

/** How an addendum passes a finding on, and how it confirms one. */
export const COMMUNICATING = /\b(?:discussed|communicated|called|telephoned|phoned|relayed|conveyed|notified)\b/i;
export const CONFIRMING = /\b(?:confirm\w*|definite\w*|indeed|real|is present|are present)\b/i;
