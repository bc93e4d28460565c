//! Expands the fields of a struct.
//!
//! An app has thousands of fields, so each token here shows in its build time.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::{Ident, Visibility};

use super::parse::{Field, Item, Role};
use super::{Pieces, docs, id};

/// How many of `Field0`, `Field1` and so on the library has.
const ALIASES: usize = 32;

/// The longest tuple that is a `TypeList`.
const RUN: usize = 12;

pub(super) fn expand(item: &Item, fields: &[Field], private: &Ident) -> Pieces {
    let owner = &item.owner;
    let (impl_generics, _, where_clause) = item.generics.split_for_impl();
    let mut pieces = Pieces::default();

    for (index, field) in fields.iter().enumerate() {
        let Field { visibility, ty, .. } = field;
        let step = step(item, field, index, private);
        // SAFETY: the type is the field's own, as `Fields::check` confirms.
        pieces.impls.push(quote! {
            unsafe impl #impl_generics #private::Stored<#step> for #owner #where_clause {}
        });
        if field.role != Role::Skip {
            let docs = docs(&field.docs, &format!("The field `{}`.", field.label()));
            let method = field.method();
            pieces.methods.push(quote! {
                #docs
                #[inline(always)]
                #visibility fn #method(&self) -> __Host::Output where __Host: #private::Project<#step> {
                    self.0.project_fixed()
                }
            });
        }
        if field.role == Role::Id {
            pieces.extend(id::expand(item, ty, &step, private));
        }
    }
    pieces.extend(layout(item, fields, private));
    pieces
}

/// The type of the step to a field.
fn step(item: &Item, field: &Field, index: usize, private: &Ident) -> TokenStream {
    let (owner, ty) = (&item.owner, &field.ty);
    let kind = field.is_read_only().then(|| quote!(, #private::ReadOnly));
    if index < ALIASES {
        let alias = format_ident!("Field{index}");
        quote!(#private::#alias<#owner, #ty #kind>)
    } else {
        quote!(#private::Field<#owner, #ty, #index #kind>)
    }
}

/// Where the fields lie and what they are.
fn layout(item: &Item, fields: &[Field], private: &Ident) -> Pieces {
    let owner = &item.owner;
    let (impl_generics, _, where_clause) = item.generics.split_for_impl();
    let labels = fields.iter().map(Field::label);
    let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
    let runs = fields.chunks(RUN).map(|run| {
        let types = run.iter().map(|field| &field.ty);
        quote!(<(#(#types,)*) as #private::TypeList>::TYPES)
    });
    let positions = |test: fn(&Field) -> bool| {
        let found = (0..fields.len()).filter(move |&index| test(&fields[index]));
        found.map(Literal::usize_unsuffixed)
    };
    let read_only = positions(Field::is_read_only);
    let unnamed = positions(|field| {
        field.role == Role::Skip || !matches!(field.visibility, Visibility::Public(_))
    });
    let types = fields.iter().map(|field| &field.ty);
    // SAFETY: the compiler gives the offsets, `check` has it confirm that each field is aligned and
    // has its type, and the types are in order.
    Pieces {
        impls: vec![quote! {
            unsafe impl #impl_generics #private::Fields for #owner #where_clause {
                const FIELDS: &'static [(&'static str, usize)] = &[#((#labels, ::core::mem::offset_of!(Self, #members))),*];
                #[inline]
                fn address(&self, n: usize) -> *const () { [#(&raw const self.#members as *const ()),*][n] }
                #[inline]
                fn check(&mut self) { let _: (#(*mut #types,)*) = (#(&mut self.#members,)*); }
            }
        }],
        describe: vec![quote! {
            unsafe { shape.set_fields(<Self as #private::Typed>::TYPE, <Self as #private::Fields>::FIELDS, &[#(#runs),*], &[#(#read_only),*], &[#(#unnamed),*]) };
        }],
        types: fields.iter().map(|field| field.ty.clone()).collect(),
        ..Pieces::default()
    }
}
