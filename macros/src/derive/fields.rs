//! Expands the fields of a struct.

use proc_macro2::TokenStream;
use quote::quote;

use super::parse::{Field, Item, Role};
use super::{Pieces, docs};

pub(super) fn expand(item: &Item, fields: &[Field], private: &TokenStream) -> Pieces {
    let owner = &item.owner;
    let (impl_generics, _, where_clause) = item.generics.split_for_impl();
    let mut pieces = Pieces::default();
    let mut erased = Vec::new();

    for (index, field) in fields.iter().enumerate() {
        let Field {
            visibility,
            ty,
            role,
            ..
        } = field;
        let (label, method) = (field.label(), field.method());
        let docs = docs(&field.docs, &format!("The field `{label}`."));
        let kind = match role {
            Role::Plain | Role::Skip => quote!(#private::Writable),
            Role::ReadOnly | Role::Id => quote!(#private::ReadOnly),
        };
        let step = quote!(#private::Field<#owner, #ty, #index, #kind>);
        let any_field = quote!(#private::AnyField::of::<Self, #ty, #index, #kind>());

        pieces.impls.extend(quote! {
            // SAFETY: the type is the field's own.
            unsafe impl #impl_generics #private::Stored<#index, #ty, #kind> for #owner #where_clause {}
        });
        let is_member = *role != Role::Skip;
        pieces.methods.extend(is_member.then(|| quote! {
            #docs
            #[inline(always)]
            #visibility fn #method(&self) -> __Host::Output where __Host: #private::Project<#step> {
                self.0.project(#private::step::Fixed::NEW)
            }
        }));
        if *role == Role::Id {
            pieces
                .describe
                .extend(quote!(shape.set_id(const { #any_field }, #private::Probe::<#ty>::KEY);));
            pieces.impls.extend(quote! {
                #[automatically_derived]
                impl #impl_generics #private::Identifiable<#ty> for #owner #where_clause {
                    #[inline]
                    fn id_path() -> #private::KeyPath<Self, #ty> where Self: 'static {
                        #private::Literal::new(<#step as #private::step::Fixed>::NEW).into()
                    }
                }
            });
        }
        let is_public = is_member && matches!(visibility, syn::Visibility::Public(_));
        erased.push(if is_public {
            any_field
        } else {
            quote!(#any_field.private())
        });
    }

    let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
    let labels = fields.iter().map(Field::label);
    pieces.impls.extend((!fields.is_empty()).then(|| quote! {
        // SAFETY: the compiler gives the offsets, and the struct is not packed.
        #[automatically_derived]
        unsafe impl #impl_generics #private::Fields for #owner #where_clause {
            const FIELDS: &'static [(&'static str, usize)] = &[#((#labels, ::core::mem::offset_of!(Self, #members))),*];
            #[inline]
            fn address(&self, n: usize) -> *const () { [#(&raw const self.#members as *const ()),*][n] }
        }
    }));
    pieces.describe.extend(quote! {
        shape.set_layout(#private::shape::Layout::Struct(const { &[#(#erased),*] }));
    });
    pieces.types = fields.iter().map(|field| field.ty.clone()).collect();
    // A store's root may be a plain list of rows or an option of a pointer, which no derive mentions.
    if item.generics.params.is_empty() && fields.iter().any(|field| field.role == Role::Id) {
        let holders = [
            quote!(vec::Vec),
            quote!(boxed::Box),
            quote!(rc::Rc),
            quote!(sync::Arc),
        ];
        pieces
            .types
            .extend(holders.map(|holder| syn::parse_quote!(::std::#holder<#owner>)));
    }
    pieces
}
