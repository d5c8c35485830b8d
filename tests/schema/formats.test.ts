import { expect, test } from "@jest/globals";
import { update } from "../resource/schemas.js";
import { compile } from "../support/compile.js";

const Host = compile(`
  import "google/api/field_info.proto";
  message Host {
    string uid = 1 [@IMMUTABLE, (google.api.field_info).format = UUID4];
    string ip = 2 [@IMMUTABLE, (google.api.field_info).format = IPV4_OR_IPV6];
  }`).getMessage("test.Host");

test.each([
  ["uid", "F47AC10B-58CC-0372-8567-0E02B2C3D479", "f47ac10b-58cc-0372-8567-0e02b2c3d479", true],
  ["uid", "Not-A-Uuid", "not-a-uuid", false],
  ["ip", "001.022.233.040", "1.22.233.40", true],
  ["ip", "::", "0:0:0:0:0:0:0:0", true],
  ["ip", "::ffff:1.2.3.4", "0::FFFF:102:304", true],
  ["ip", "1::2", "1:2::", false],
  ["ip", "1::2::3", "1::02::3", false],
  ["ip", "1.2.3.4", "::1.2.3.4", false],
  ["ip", "fe80::1%eth0", "fe80::1%eth1", false],
])("%s: %s equals %s: %s", (field, stored, sent, isEqual) => {
  expect(update(Host, { [field]: stored }, { [field]: sent })).toEqual(
    isEqual ? { [field]: stored } : [`IMMUTABLE ${field}`],
  );
});
