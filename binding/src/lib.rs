//! Stores, bindings and exact observation over one plain struct.
