/** The version of the contract between generated code and this runtime. Raise it when either would break the other. */
export const CONTRACT_VERSION = 1;
