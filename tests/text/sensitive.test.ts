import { expect, test } from "@jest/globals";
import { isSecretName } from "../../src/text/sensitive.js";

test("a name that ends in a word for a secret is one, in any case style", () => {
  const names =
    "root_password rootPassword DB_PASS api-key APIKey client_secret tokens private_key_pem secretAccessKey keyPassphrase password2 privateKeyBase64";
  expect(names.split(" ").filter((name) => !isSecretName(name))).toEqual([]);
});

test("a name that only refers to a secret is not", () => {
  const names = "secret_name token_uri passwordPolicy private_key_file kms_key key bypass public_key";
  expect(names.split(" ").filter(isSecretName)).toEqual([]);
});
