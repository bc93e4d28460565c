//! `#[derive(Animatable)]`: a struct's numbers are those of its fields, in order.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, parse_quote};

pub(crate) fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(syn::Error::new_spanned(
            &input.ident,
            "only a struct can derive `Animatable`, since nothing lies between two cases; \
             animate a field of the payload instead",
        ));
    };
    let root = crate::paths::root("keyway-animation");
    let animatable = quote!(#root::Animatable);

    let members: Vec<_> = data.fields.members().collect();
    let types: Vec<_> = data.fields.iter().map(|field| &field.ty).collect();
    let fields = types
        .iter()
        .map(|ty| quote_spanned!(ty.span()=> <#ty as #animatable>));
    let fields: Vec<_> = fields.collect();
    if !input.generics.params.is_empty() {
        let bounds = &mut input.generics.make_where_clause().predicates;
        bounds.push(parse_quote!(Self: ::core::clone::Clone + ::core::cmp::PartialEq + 'static));
        for ty in types {
            bounds.push(parse_quote!(#ty: #animatable));
        }
    }

    let name = &input.ident;
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics #animatable for #name #type_generics #where_clause {
            fn each_component(&self, _visit: &mut impl ::core::ops::FnMut(::core::primitive::f64)) {
                #(#fields::each_component(&self.#members, _visit);)*
            }

            fn from_components(_next: &mut impl ::core::ops::FnMut() -> ::core::primitive::f64) -> Self {
                Self { #(#members: #fields::from_components(_next)),* }
            }
        }
    })
}
