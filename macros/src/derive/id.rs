//! Expands a `#[keyway(id)]` field.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Ident, Type, parse_quote};

use super::Pieces;
use super::parse::Item;

/// `step` leads to the field, which has the type `ty`.
pub(super) fn expand(item: &Item, ty: &Type, step: &TokenStream, private: &Ident) -> Pieces {
    let owner = &item.owner;
    let (impl_generics, _, where_clause) = item.generics.split_for_impl();
    let field = quote!(#private::IdField(<#step>::ERASED, #private::Probe::<#ty>::KEY));
    let mut pieces = Pieces {
        impls: vec![quote! {
            #[automatically_derived]
            impl #impl_generics #private::Identifiable<#ty> for #owner #where_clause {
                #[inline]
                fn id_path() -> #private::KeyPath<Self, #ty> where Self: 'static {
                    #private::Literal::new(<#step as #private::step::Fixed>::NEW).into()
                }
            }
        }],
        describe: vec![quote!(shape.set_id(::core::option::Option::Some(#field));)],
        ..Pieces::default()
    };
    if item.generics.params.is_empty() {
        // A store's root may be a plain list of rows or an option of a pointer, which no derive mentions.
        pieces.types = vec![
            parse_quote!(::std::vec::Vec<#owner>),
            parse_quote!(::std::boxed::Box<#owner>),
            parse_quote!(::std::rc::Rc<#owner>),
            parse_quote!(::std::sync::Arc<#owner>),
        ];
    } else {
        pieces.impls.push(generic(item, ty, &field, private));
    }
    pieces
}

/// Tells of the id of a generic struct where its parameters make that a key.
fn generic(item: &Item, ty: &Type, field: &TokenStream, private: &Ident) -> TokenStream {
    let owner = &item.owner;
    let mut generics = item.generics.clone();
    let bounds = &mut generics.make_where_clause().predicates;
    bounds.push(parse_quote!(#owner: 'static));
    // The binder defers the bound, so a struct whose id is never a key still compiles.
    bounds.push(parse_quote!(for<'__any> #ty: #private::Key));
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let is_id = |parameter: &syn::TypeParam| matches!(ty, Type::Path(id) if id.path.is_ident(&parameter.ident));
    let usual = (generics.params.len() == 1 && generics.type_params().any(is_id)).then(|| {
        quote! {
            struct __Marker;
            impl #impl_generics #private::WithId<#ty> for __Marker #where_clause {
                type Struct = #owner;
            }
            #private::register_usual_ids!(__Marker);
        }
    });
    quote! {
        impl #impl_generics #private::GenericId for #owner #where_clause {
            const FIELD: #private::IdField = #field;
        }
        #usual
    }
}
