//! The procedural macros of Keyway. Use them through `keyway` or `keyway-lens`.

mod animatable;
mod derive;
mod entries;
mod keypath;
mod paths;
mod shape;

use proc_macro::TokenStream;

/// Gives a struct or an enum members that key paths, `Ref` and bindings can name.
///
/// Each field becomes a member as visible as the field, and each variant a case in snake case.
/// The members are the methods of a generated struct: `TripMembers` for `Trip`.
///
/// | Attribute on a field | Meaning |
/// | --- | --- |
/// | `#[keyway(id)]` | the value's identity in a list or an `Option`; read-only |
/// | `#[keyway(readonly)]` | paths and bindings to the field cannot write |
#[proc_macro_derive(KeyPaths, attributes(keyway))]
pub fn derive_key_paths(input: TokenStream) -> TokenStream {
    finish(syn::parse(input).and_then(derive::expand))
}

/// Makes a key path: a type, and then any of these steps.
///
/// | Step | Reaches |
/// | --- | --- |
/// | `.name`, `.0` | a field, a tuple element, a computed member or an enum case |
/// | `[argument]` | an item of a sequence, or the `Option` for a key of a map |
/// | `!` | the payload of an `Option`, which must be there |
/// | `?` | the payload of an `Option`, if it is there; the path's value becomes an `Option` |
#[proc_macro]
pub fn keypath(input: TokenStream) -> TokenStream {
    finish(syn::parse(input).map(keypath::expand))
}

/// Declares typed entries of an open record, such as `EnvironmentValues`, from any crate.
///
/// ```text
/// entries! {
///     /// What the planner's views share.
///     pub trait Planner for EnvironmentValues {
///         /// How far rows are indented.
///         indent: u32 = 0,
///         #[keyway(readonly)]
///         close: Callback = Callback::default(),
///     }
/// }
/// ```
///
/// Where the trait is in scope, each entry is a member of the record: `keypath!(Record.indent)`,
/// `binding.indent()`, and `record.indent()` for the value. A value is `Clone + PartialEq`. A
/// default is evaluated once on each thread, so it always equals itself.
///
/// A `#[keyway(readonly)]` entry cannot be written through its member. The declaring module alone
/// gets a writable path to it, from the trait's name and `Supply`: `PlannerSupply::close()`.
#[proc_macro]
pub fn entries(input: TokenStream) -> TokenStream {
    finish(syn::parse(input).map(entries::expand))
}

/// Lets a struct whose fields are all animatable move as one value.
#[proc_macro_derive(Animatable)]
pub fn derive_animatable(input: TokenStream) -> TokenStream {
    finish(syn::parse(input).and_then(animatable::expand))
}

fn finish(output: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    output.unwrap_or_else(syn::Error::into_compile_error).into()
}
