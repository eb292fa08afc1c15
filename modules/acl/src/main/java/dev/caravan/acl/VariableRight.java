package dev.caravan.acl;

/** What a policy can allow on the variables at a path. */
public enum VariableRight {
    LIST,
    READ,
    WRITE,
    DESTROY
}
