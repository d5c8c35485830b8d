// Most schemas do not annotate their secrets, so the command line also goes by names.
import { type DescExtension, type DescField, ScalarType } from "@bufbuild/protobuf";

/** The last words of a name, as in `root_password`. `secret_name` and `token_uri` only refer to a secret. */
const SECRET_NAME = new RegExp(
  "(?:pass(?:word|wd|phrase|code)|(?:^|_)pwd?|(?:^|_)pass|secret|token|credential|connection_?string|" +
    "(?:private|secret|api|access|account|client|shared|token|auth|authentication|signing|raw)_?key)s?" +
    "(?:_(?:value|data|text|string|bytes|content|pem|der|json|base|hash|plaintext|\\d+))*$",
);

/**
 * Whether a name, in any case style, says that its value is a password, secret, token or private key.
 *
 * @example
 * isSecretName("DB_PASSWORD"); // true
 * isSecretName("passwordPolicy"); // false
 */
export function isSecretName(name: string): boolean {
  const words = name.slice(-100).replace(/([a-z])(?=[A-Z\d])|[^A-Za-z\d]/g, "$1_");
  return SECRET_NAME.test(words.toLowerCase());
}

/** Whether a field holds text or bytes, and has a name that says they are secret. */
export function namesSecret(field: DescField | DescExtension): boolean {
  const isWrapper = /^google\.protobuf\.(?:String|Bytes)Value$/.test(field.message?.typeName ?? "");
  const isText = isWrapper || field.scalar === ScalarType.STRING || field.scalar === ScalarType.BYTES;
  return isText && isSecretName(field.name);
}
