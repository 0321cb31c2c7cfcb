import { anyOf } from "./cues.ts";

const SIGNED = "signed|authenticated|verified|approved|reviewed|finali[sz]ed";
const ROLES = `${SIGNED}|co-?signed|dictated|transcribed|typed|interpreted|read|reported|authori[sz]ed|released|requested`;

/** The start of a signature, wherever it stands. */
export const SIGNATURE =
  anyOf(`(?:(?:this|the) )?(?:(?:final )?(?:document|report|addendum|exam|study) )?(?:(?:has been|was|is) )?(?:(?:reviewed|dictated|interpreted) and )?(?:electronically|digitally) (?:${SIGNED}),
  e-?signed, electronic signature, signature on file, dictated but not read`);

/** The start of a signature, where it opens a statement. *Signed by the patient* is none. */
export const OPENING_SIGNATURE =
  anyOf(`(?:(?:final |preliminary )?(?:report|addendum) )?(?:(?:${ROLES}) and )?(?:${ROLES})(?: off)? by(?!\\s+(?:the|an?|our|patient|means|ct|mri)\\b),
  (?:${ROLES})(?: (?:on|at|date|time|date/time))?(?=\\s?:), (?:signed|dictated|transcribed) (?:on|at)(?=\\s+\\d), signature(?=\\s?:),
  (?:(?:reading|reporting|interpreting|attending|signing|dictating|staff|resident|consultant) )?radiologist(?=\\s?:)`);

/** Labels of lines that hold clerical data. */
export const FIELD =
  anyOf(`patient(?: (?:name|id|number))?, name, mrn, medical record(?: number)?, dob, date of birth, sex,
  gender, acc(?:ession)?(?: (?:no|number))?, (?:exam|study|report|order|service) (?:date|time|date/time|status|id),
  date(?: of (?:exam|examination|study|service))?, (?:ordering|referring|requesting|attending) (?:physician|provider|doctor|clinician|md),
  ordered by, referred by, workstation(?: id)?, dictation (?:site|location|id), job(?: (?:id|number))?, dd, dt, phone, tel,
  fax, copy to, technologist, sonographer, transcriptionist, (?:total )?dlp, ctdi(?:vol)?`);

/** Lines that say no more than this, apart from rules and stars. */
export const BANNER =
  anyOf(`(?:this is an? )?(?:final|preliminary|draft|corrected|amended|verified|unsigned|signed|radiology|imaging|diagnostic imaging) (?:radiology )?(?:report|result),
  final, preliminary, draft, confidential, end of (?:the )?(?:report|impression|document|dictation), page \\d+(?: of \\d+)?,
  continued, department of (?:radiology|(?:medical|diagnostic) imaging), acc# date time exam, thank you, sincerely,
  yours (?:sincerely|faithfully)`);

/** Letters after a name. */
export const CREDENTIAL = /(?:M\.?D|D\.O|(?<=, ?)DO|MBBS|MBChB|FRCR|FRCPC|FRANZCR|FACR|Ph\.?D|PA-C|RDMS)\b\.?/;

/** Words that mark their sentence as standard text, unless it also reports a finding. */
export const COURTESY = anyOf(`thank you for (?:the|this|your|referring|allowing|choosing),
  (?:i|we) (?:have )?personally (?:reviewed|viewed|interpreted), (?:i|we) have reviewed the (?:images|study|examination),
  agree with the (?:above|resident|report|interpretation), do not hesitate to (?:call|contact),
  entered into a reminder system, (?:result|lay) letter (?:will be|has been|was) (?:sent|mailed)`);

/** Words that always mark their sentence as standard text. */
export const DISCLAIMER = anyOf(`(?:voice|speech)(?: |-)recognition, dictation (?:software|system), sound.?alike,
  (?:transcription(?:al)?|typographical|grammatical) (?:and [a-z]+ )?errors?, by (?:my )?electronic(?:ally)? sign(?:ature|ing),
  if you (?:have (?:any )?questions|have received this|are not the intended), intended (?:only|solely) for,
  (?:privileged|confidential) (?:and|or|information), all ct (?:scans|exams|examinations) at, as low as reasonably achievable,
  negative (?:mammogram|mammography|x-ray|imaging|report)(?: [a-z]+){0,4} should not (?:delay|preclude|deter),
  of (?:breast )?(?:cancers|carcinomas) (?:are|will|may) not (?:be )?(?:detected|identified|seen|visible),
  mammography (?:does not|cannot|may not) detect all, dense breasts? (?:tissue )?may obscure an underlying neoplasm`);

/** The words of a line that holds only a date, a time or a telephone number. */
export const STAMP_WORD =
  anyOf(`[a-z]{1,3}, (?:jan|febr)uary, march, april, june, july, august, sept, (?:septem|octo|novem|decem)ber,
  [a-z]+day, date, time, signed, approved, phone, pager`);
