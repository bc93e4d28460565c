//! Expands the variants of an enum.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Ident, Member, Type, parse_quote};

use super::parse::{Case, Field, Item};
use super::{Pieces, docs};

pub(super) fn expand(item: &Item, cases: &[Case], private: &Ident) -> Pieces {
    let Item {
        owner, visibility, ..
    } = item;
    let mut pieces = Pieces::default();
    let mut borrowable = Vec::new();
    let mut labels: Vec<_> = (cases.iter())
        .map(|case| case.variant.unraw().to_string().to_snake_case())
        .collect();
    let method = |label: &str, at: &Ident, docs: TokenStream, step: TokenStream| {
        let name = method_name(label, at);
        quote! {
            #docs
            #[inline]
            #visibility fn #name(&self) -> __Host::Output where __Host: #private::members::ProjectCase<#step> {
                self.0.project_case(#private::step::Fixed::NEW)
            }
        }
    };

    for (index, case) in cases.iter().enumerate() {
        let label = labels[index].clone();
        let types = case.fields.iter().map(|field| &field.ty);
        let payload: Type = match case.fields.as_slice() {
            [only] => only.ty.clone(),
            _ => parse_quote!((#(#types),*)),
        };
        let step = if case.fields.len() > 1 {
            let step = quote!(#private::step::Computed<#private::step::LooseCase<#owner, #payload, #index>>);
            pieces
                .impls
                .push(loose(item, case, index, &label, &payload, private));
            pieces
                .describe
                .push(quote!(shape.add_member(#private::Probe::<#step>::MEMBER);));
            pieces
                .types
                .push(parse_quote!(::core::option::Option<#payload>));
            step
        } else {
            let step = quote!(#private::step::Case<#owner, #payload, #index>);
            pieces.impls.push(in_place(
                item,
                case,
                case.fields.first(),
                index,
                &label,
                private,
            ));
            pieces
                .impls
                .push(embed(item, case, index, &payload, private));
            borrowable.push(quote!(#private::shape::Layout::inside::<#step>()));
            pieces.types.push(payload);
            quote!(#private::step::Maybe<#step>)
        };
        let case_docs = docs(&case.docs, &format!("The case `{}`.", case.variant));
        pieces
            .methods
            .push(method(&label, &case.variant, case_docs, step));

        // Each field of a struct variant is a case of its own, which is edited in place.
        for field in case.fields.iter().filter(|_| case.fields.len() > 1) {
            let (Member::Named(name), ty, index) = (&field.member, &field.ty, labels.len()) else {
                break;
            };
            let label = format!("{label}_{}", field.label());
            if labels.contains(&label) {
                continue;
            }
            let step = quote!(#private::step::Case<#owner, #ty, #index>);
            let docs = docs(
                &field.docs,
                &format!("The field `{name}` of the case `{}`.", case.variant),
            );
            pieces
                .impls
                .push(in_place(item, case, Some(field), index, &label, private));
            pieces
                .describe
                .push(quote!(shape.add_payload(#private::shape::Layout::inside::<#step>());));
            pieces.methods.push(method(
                &label,
                name,
                docs,
                quote!(#private::step::Maybe<#step>),
            ));
            labels.push(label);
        }
    }

    pieces.describe.push(
        quote!(shape.set_layout(#private::shape::Layout::Enum(::std::vec![#(#borrowable),*]));),
    );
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

/// Borrows `field` of the case, or `()` if it has none.
fn in_place(
    item: &Item,
    Case { variant, .. }: &Case,
    field: Option<&Field>,
    index: usize,
    label: &str,
    private: &Ident,
) -> TokenStream {
    let owner = &item.owner;
    let (impl_generics, _, where_clause) = item.generics.split_for_impl();
    let (payload, pattern, borrowed) = match field {
        Some(Field { member, ty, .. }) => {
            (quote!(#ty), quote!(#member: __field, ..), quote!(__field))
        }
        // Nothing is allocated for `()`, so nothing leaks.
        None => (
            quote!(()),
            quote!(),
            quote!(::std::boxed::Box::leak(::std::boxed::Box::new(()))),
        ),
    };
    let body = quote! {
        match self {
            Self::#variant { #pattern } => ::core::option::Option::Some(#borrowed),
            _ => ::core::option::Option::None,
        }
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
        }
    }
}

fn embed(item: &Item, case: &Case, index: usize, payload: &Type, private: &Ident) -> TokenStream {
    let owner = &item.owner;
    let (impl_generics, _, where_clause) = item.generics.split_for_impl();
    let (variant, names) = bound(case);
    let name = names.first().map_or(quote!(()), |name| quote!(#name));
    quote! {
        #[automatically_derived]
        impl #impl_generics #private::step::MakesCase<#index, #payload> for #owner #where_clause {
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
    private: &Ident,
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
