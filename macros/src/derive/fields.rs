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
            member,
            visibility,
            ty,
            role,
            ..
        } = field;
        let (label, method) = (field.label(), field.method());
        let docs = docs(&field.docs, &format!("The field `{label}`."));
        let kind = match role {
            Role::Plain | Role::Skip => quote!(#private::kind::Writable),
            Role::ReadOnly | Role::Id => quote!(#private::kind::ReadOnly),
        };
        let step = quote!(#private::step::Field<#owner, #ty, #index, #kind>);
        let any_field = quote!(#private::step::AnyField::of::<Self, #ty, #index, #kind>());

        pieces.impls.extend(quote! {
            // SAFETY: the compiler gives the offset, and the struct is not packed.
            #[automatically_derived]
            unsafe impl #impl_generics #private::Stored<#index, #ty, #kind> for #owner #where_clause {
                const NAME: &'static str = #label;
                const OFFSET: usize = ::core::mem::offset_of!(Self, #member);
                #[inline]
                fn field(&self) -> &#ty { &self.#member }
            }
        });
        let is_member = *role != Role::Skip;
        pieces.methods.extend(is_member.then(|| quote! {
            #docs
            #[inline(always)]
            #visibility fn #method(&self) -> __Host::Output where __Host: #private::members::Project<#step> {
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

    pieces.describe.extend(quote! {
        shape.set_layout(#private::shape::Layout::Struct(const { &[#(#erased),*] }));
    });
    pieces.types = fields.iter().map(|field| field.ty.clone()).collect();
    pieces
}
