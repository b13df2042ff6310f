"""Reading a policy by the order of its words, in any language whose pack lists them."""
