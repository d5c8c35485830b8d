export default {
  roots: ["<rootDir>/tests"],
  testMatch: ["**/*.test.ts"],
  testTimeout: 60_000,
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2023" } }] },
  moduleNameMapper: {
    "^fieldwise$": "<rootDir>/src/index.ts",
    "^fieldwise/(hypercompute|tensorflow|oci)$": "<rootDir>/src/apis/$1/index.ts",
    "^fieldwise/json$": "<rootDir>/src/json/codec.ts",
    "^fieldwise/(.+)$": "<rootDir>/src/$1/index.ts",
    "^(\\.{1,2}/.*)\\.js$": "$1",
  },
};
