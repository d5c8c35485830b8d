import type { DescField } from "@bufbuild/protobuf";

/** What a rule looks at. */
export interface Subject {
  readonly field: DescField;
  /** The field with the same number in the earlier schema. */
  readonly previous?: DescField | undefined;
}

/** A lint or breaking rule. */
export interface Rule<S extends Subject> {
  readonly id: string;
  /** One sentence, for buf's lists of rules. */
  readonly purpose: string;
  /** What is wrong, as the rest of a sentence that starts with the field's name. */
  check(subject: S): string | false | undefined;
}
