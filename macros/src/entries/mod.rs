//! `entries!`: a trait with one method for each entry, which the record's members struct gets.

mod parse;

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use crate::derive::docs;
pub(crate) use parse::Declarations;
use parse::{Entries, Entry};

pub(crate) fn expand(Declarations(all): Declarations) -> TokenStream {
    let private = crate::paths::private();
    all.iter().map(|one| declare(one, &private)).collect()
}

fn declare(declaration: &Entries, private: &TokenStream) -> TokenStream {
    let Entries {
        attributes,
        visibility,
        name,
        record,
        entries,
    } = declaration;
    let (tag, supply) = (format_ident!("{name}Entry"), format_ident!("{name}Supply"));
    let host = quote!(<Self as #private::record::EntryHost<#record>>::Host);
    let (mut methods, mut impls, mut suppliers) = (Vec::new(), Vec::new(), Vec::new());
    let mut names = TokenStream::new();

    for (index, entry) in entries.iter().enumerate() {
        let Entry { name, ty, .. } = entry;
        // The key is private, so only this module can store a value under it.
        let (key, tag) = (quote!(__Key<#index>), quote!(#tag<#index>));
        let step = |tag: &TokenStream, kind: &TokenStream| quote!(#private::step::Computed<#private::step::Member<#record, #ty, #tag, #kind>>);
        let writable = quote!(#private::kind::Writable);
        let kind = if entry.read_only {
            quote!(#private::kind::ReadOnly)
        } else {
            writable.clone()
        };
        let member = step(&tag, &kind);
        let docs = docs(&entry.docs, &format!("The entry `{}`.", name.unraw()));
        methods.push(quote! {
            #docs
            #[inline]
            fn #name(&self) -> <#host as #private::members::Project<#member>>::Output
            where #host: #private::members::Project<#member> {
                #private::members::Project::project(
                    #private::record::EntryHost::entry_host(self),
                    <#member as #private::step::Fixed>::NEW,
                )
            }
        });
        if matches!(visibility, syn::Visibility::Public(_)) {
            names.extend(quote!(shape.add_member(#private::Probe::<#member>::MEMBER);));
        }
        impls.push(entry_key(entry, &key, private));
        impls.push(computes(declaration, entry, [&key, &tag, &kind], private));
        if entry.read_only {
            impls.push(computes(
                declaration,
                entry,
                [&key, &key, &writable],
                private,
            ));
            let step = step(&key, &writable);
            suppliers.push(quote! {
                fn #name() -> #private::WritableKeyPath<#record, #ty> {
                    #private::Literal::new(<#step as #private::step::Fixed>::NEW).into()
                }
            });
        }
    }

    let types = entries.iter().map(|entry| &entry.ty);
    let registration = crate::shape::extension(private, record, names, types);
    let documented = attributes.iter().any(|line| line.path().is_ident("doc"));
    let summary =
        (!documented).then(|| quote!(#[doc = "Entries of a record. Import it to use them."]));
    quote! {
        #summary
        #(#attributes)*
        #[allow(dead_code, private_bounds, private_interfaces, reason = "an entry may be unused or private")]
        #visibility trait #name: #private::record::EntryHost<#record> { #(#methods)* }

        impl<Host: #private::record::EntryHost<#record>> #name for Host {}

        #[doc(hidden)]
        #[derive(Debug)]
        #visibility struct #tag<const N: usize>;

        #[allow(dead_code, reason = "no entry may be read-only")]
        struct #supply;

        const _: () = {
            struct __Key<const N: usize>;

            #(#impls)*

            #[allow(dead_code, reason = "an entry may never be supplied")]
            impl #supply { #(#suppliers)* }

            #registration
        };
    }
}

fn entry_key(entry: &Entry, key: &TokenStream, private: &TokenStream) -> TokenStream {
    let Entry { ty, default, .. } = entry;
    let label = entry.name.unraw().to_string();
    quote! {
        impl #private::record::EntryKey<#ty> for #key {
            const NAME: &'static str = #label;

            fn default_value() -> #ty {
                fn __make() -> #ty { #default }
                // A callback or a binding that was made anew by each read would never equal itself.
                ::std::thread_local!(static DEFAULT: #ty = __make());
                DEFAULT.try_with(<#ty as ::core::clone::Clone>::clone).unwrap_or_else(|_| __make())
            }
        }
    }
}

fn computes(
    Entries { record, .. }: &Entries,
    Entry { name, ty, .. }: &Entry,
    [key, tag, kind]: [&TokenStream; 3],
    private: &TokenStream,
) -> TokenStream {
    let label = name.unraw().to_string();
    let store = quote_spanned!(ty.span()=> set::<#key, #ty>);
    quote! {
        impl #private::step::Computes<#tag, #ty, #kind> for #record {
            const LABEL: #private::Label<'static> = #private::Label::Entry(#label, ::core::any::TypeId::of::<#key>());

            fn get(&self) -> #ty {
                #private::record::OpenRecord::record(self).get::<#key, #ty>()
            }

            fn set(root: #private::kind::Target<'_, Self>, value: #ty) -> ::core::result::Result<(), #private::PathError> {
                let root = root.unique(<#kind as #private::kind::Kind>::ACCESS)?;
                #private::record::OpenRecord::record_mut(root).#store(value);
                ::core::result::Result::Ok(())
            }
        }
    }
}
