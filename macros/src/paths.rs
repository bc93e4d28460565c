//! Finds Keyway's crates under the names that the user gave them.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The path of `keyway_lens::__private`, which the facade has too.
pub(crate) fn private() -> TokenStream {
    let root = root("keyway-lens");
    quote!(#root::__private)
}

/// The path of `package`, or else of the facade, which has all its names.
pub(crate) fn root(package: &str) -> TokenStream {
    let found = [package, "keyway"].into_iter().find_map(dependency);
    found.unwrap_or_else(|| quote!(::keyway))
}

/// The path of a package that the user's crate depends on, or is.
pub(crate) fn dependency(package: &str) -> Option<TokenStream> {
    let name = match crate_name(package).ok()? {
        FoundCrate::Itself => format_ident!("{}", package.replace('-', "_")),
        FoundCrate::Name(name) => format_ident!("{name}"),
    };
    Some(quote!(::#name))
}
