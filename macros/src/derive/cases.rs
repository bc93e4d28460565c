//! Expands the variants of an enum.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Ident, Type, parse_quote};

use super::parse::{Case, Item};
use super::{Pieces, docs};

pub(super) fn expand(item: &Item, cases: &[Case], private: &TokenStream) -> Pieces {
    let Item {
        owner, visibility, ..
    } = item;
    let mut pieces = Pieces::default();
    let (mut borrowable, mut payloads) = (Vec::new(), Vec::new());

    for (index, case) in cases.iter().enumerate() {
        let label = case.variant.unraw().to_string().to_snake_case();
        let mut types = case.fields.iter().map(|field| &field.ty);
        let (payload, step): (Type, _) = if case.fields.len() > 1 {
            let payload = parse_quote!((#(#types),*));
            pieces
                .impls
                .extend(loose(item, case, index, &label, &payload, private));
            let step = quote!(#private::step::LooseCase<#owner, #payload, #index>);
            (payload, quote!(#private::step::Computed<#step>))
        } else {
            let payload = types.next().cloned().unwrap_or_else(|| parse_quote!(()));
            pieces
                .impls
                .extend(in_place(item, case, index, &label, &payload, private));
            let step = quote!(#private::step::Case<#owner, #payload, #index>);
            borrowable.push(quote!(#private::shape::Layout::inside::<#step>()));
            (payload, quote!(#private::step::Maybe<#step>))
        };
        let docs = docs(&case.docs, &format!("The case `{}`.", case.variant));
        let method = method_name(&label, &case.variant);
        pieces.methods.extend(quote! {
            #docs
            #[inline]
            #visibility fn #method(&self) -> __Host::Output where __Host: #private::members::ProjectCase<#step> {
                self.0.project_case(#private::step::Fixed::NEW)
            }
        });
        payloads.push(payload);
    }

    pieces.describe =
        quote!(shape.set_layout(#private::shape::Layout::Enum(::std::vec![#(#borrowable),*])););
    pieces
        .describe
        .extend(crate::shape::mentions(private, &payloads));
    pieces
}

/// `Type` gives `r#type`; the few keywords that cannot be raw get an underscore.
fn method_name(label: &str, variant: &Ident) -> Ident {
    match label {
        "self" | "super" | "crate" => format_ident!("{label}_", span = variant.span()),
        _ => Ident::new_raw(label, variant.span()),
    }
}

/// The variant with its fields bound to names, as a pattern or an expression, and those names.
fn bound(case: &Case) -> (TokenStream, Vec<Ident>) {
    let variant = &case.variant;
    let members = case.fields.iter().map(|field| &field.member);
    let names: Vec<_> = (0..case.fields.len())
        .map(|index| format_ident!("__field{index}"))
        .collect();
    (quote!(Self::#variant { #(#members: #names),* }), names)
}

fn in_place(
    item: &Item,
    case: &Case,
    index: usize,
    label: &str,
    payload: &Type,
    private: &TokenStream,
) -> TokenStream {
    let owner = &item.owner;
    let (impl_generics, _, where_clause) = item.generics.split_for_impl();
    let (variant, names) = bound(case);
    let (name, borrowed) = match names.first() {
        Some(name) => (quote!(#name), quote!(#name)),
        // Nothing is allocated for `()`, so nothing leaks.
        None => (
            quote!(()),
            quote!(::std::boxed::Box::leak(::std::boxed::Box::new(()))),
        ),
    };
    let body = quote! {
        match self { #variant => ::core::option::Option::Some(#borrowed), _ => ::core::option::Option::None }
    };
    quote! {
        #[automatically_derived]
        #[allow(unreachable_patterns, reason = "the enum may have one variant")]
        impl #impl_generics #private::step::HasCase<#index, #payload> for #owner #where_clause {
            const NAME: &'static str = #label;
            #[inline]
            fn payload(&self) -> ::core::option::Option<&#payload> { #body }
            #[inline]
            fn payload_mut(&mut self) -> ::core::option::Option<&mut #payload> { #body }
            #[inline]
            fn embed(#name: #payload) -> Self { #variant }
        }
    }
}

fn loose(
    item: &Item,
    case: &Case,
    index: usize,
    label: &str,
    payload: &Type,
    private: &TokenStream,
) -> TokenStream {
    let owner = &item.owner;
    let (variant, names) = bound(case);
    let name = &case.variant;
    let mut generics = item.generics.clone();
    for ty in case.fields.iter().map(|field| &field.ty) {
        // The binder defers the bound, so an enum with a field that is not `Clone` still compiles.
        generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(for<'__any> #ty: ::core::clone::Clone));
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        #[allow(unreachable_patterns, reason = "the enum may have one variant")]
        impl #impl_generics #private::step::HasLooseCase<#index, #payload> for #owner #where_clause {
            const NAME: &'static str = #label;
            fn extract(&self) -> ::core::option::Option<#payload> {
                match self {
                    #variant => ::core::option::Option::Some((#(::core::clone::Clone::clone(#names)),*)),
                    _ => ::core::option::Option::None,
                }
            }
            fn is_active(&self) -> bool { ::core::matches!(self, Self::#name { .. }) }
            fn embed((#(#names),*): #payload) -> Self { #variant }
        }
    }
}
