//! Reads the item that the derive is on, and refuses what it cannot serve.

use quote::format_ident;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Data, DeriveInput, Error, Generics, Ident, Member, Type, Visibility, parse_quote,
};

pub(super) struct Item {
    pub(super) visibility: Visibility,
    pub(super) name: Ident,
    /// The type with its parameters.
    pub(super) owner: Type,
    pub(super) generics: Generics,
    pub(super) body: Body,
}

pub(super) enum Body {
    Struct(Vec<Field>),
    Enum(Vec<Case>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    ReadOnly,
    Id,
    /// Not a member, so that a computed one can have its name.
    Skip,
}

pub(super) struct Field {
    pub(super) member: Member,
    pub(super) visibility: Visibility,
    pub(super) docs: Vec<Attribute>,
    pub(super) ty: Type,
    pub(super) role: Role,
}

pub(super) struct Case {
    pub(super) variant: Ident,
    pub(super) docs: Vec<Attribute>,
    pub(super) fields: Vec<Field>,
}

impl Item {
    pub(super) fn parse(mut input: DeriveInput) -> syn::Result<Self> {
        refuse_attributes(&input.attrs, "`#[keyway(..)]` goes on a field of a struct")?;
        refuse_packed(&input.attrs)?;
        let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
        let owner: Type = parse_quote!(#name #arguments);
        // The members struct repeats the field types, and there `Self` would be another type.
        ReplaceSelf(&owner).visit_derive_input_mut(&mut input);

        let body = match input.data {
            Data::Struct(data) => Body::Struct(parse_fields(data.fields)?),
            Data::Enum(data) => Body::Enum(
                data.variants
                    .into_iter()
                    .map(Case::parse)
                    .collect::<syn::Result<_>>()?,
            ),
            Data::Union(data) => {
                let why = "a union has no key paths, since only `unsafe` code can read its fields";
                return Err(Error::new(data.union_token.span, why));
            }
        };
        Ok(Self {
            visibility: input.vis,
            name: input.ident,
            owner,
            generics: input.generics,
            body,
        })
    }
}

impl Field {
    pub(super) fn is_read_only(&self) -> bool {
        matches!(self.role, Role::ReadOnly | Role::Id)
    }

    /// The name in a printed path.
    pub(super) fn label(&self) -> String {
        match &self.member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        }
    }

    /// The name of the member's method.
    pub(super) fn method(&self) -> Ident {
        match &self.member {
            Member::Named(name) => name.clone(),
            Member::Unnamed(index) => format_ident!("_{}", index),
        }
    }
}

impl Case {
    fn parse(variant: syn::Variant) -> syn::Result<Self> {
        let misplaced = "`#[keyway(..)]` goes on a field of a struct, not in an enum";
        refuse_attributes(&variant.attrs, misplaced)?;
        for field in &variant.fields {
            refuse_attributes(&field.attrs, misplaced)?;
        }
        let fields = parse_fields(variant.fields)?;
        Ok(Self {
            variant: variant.ident,
            docs: docs(variant.attrs),
            fields,
        })
    }
}

fn parse_fields(fields: syn::Fields) -> syn::Result<Vec<Field>> {
    let members: Vec<Member> = fields.members().collect();
    let mut has_id = false;
    let parse = |(field, member): (syn::Field, Member)| {
        let role = parse_role(&field.attrs, has_id)?;
        has_id |= role == Role::Id;
        Ok(Field {
            member,
            visibility: field.vis,
            docs: docs(field.attrs),
            ty: field.ty,
            role,
        })
    };
    fields.into_iter().zip(members).map(parse).collect()
}

fn parse_role(attributes: &[Attribute], has_id: bool) -> syn::Result<Role> {
    let mut role = Role::Plain;
    for attribute in attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("keyway"))
    {
        attribute.parse_nested_meta(|meta| {
            let wanted = match meta.path.get_ident().map(ToString::to_string).as_deref() {
                Some("id") if has_id => return Err(meta.error("a struct has only one `id` field")),
                Some("id") => Role::Id,
                Some("readonly") => Role::ReadOnly,
                Some("skip") => Role::Skip,
                _ => {
                    return Err(
                        meta.error("unknown attribute; a field can be `id`, `readonly` or `skip`")
                    );
                }
            };
            if !meta.input.is_empty() && !meta.input.peek(syn::Token![,]) {
                return Err(meta.error("this attribute takes no value"));
            }
            if std::mem::replace(&mut role, wanted) != Role::Plain {
                return Err(meta.error(
                    "give one of `id`, `readonly` and `skip`; an `id` is read-only already",
                ));
            }
            Ok(())
        })?;
    }
    Ok(role)
}

fn refuse_attributes(attributes: &[Attribute], message: &str) -> syn::Result<()> {
    match attributes
        .iter()
        .find(|attribute| attribute.path().is_ident("keyway"))
    {
        Some(attribute) => Err(Error::new_spanned(attribute, message)),
        None => Ok(()),
    }
}

fn refuse_packed(attributes: &[Attribute]) -> syn::Result<()> {
    let hints = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("repr"));
    let tokens = hints
        .filter_map(|hint| hint.meta.require_list().ok())
        .flat_map(|list| list.tokens.clone());
    match tokens
        .into_iter()
        .find(|token| token.to_string() == "packed")
    {
        Some(packed) => Err(Error::new(
            packed.span(),
            "a packed struct has no key paths, since its fields cannot be borrowed",
        )),
        None => Ok(()),
    }
}

fn docs(mut attributes: Vec<Attribute>) -> Vec<Attribute> {
    attributes.retain(|attribute| attribute.path().is_ident("doc"));
    attributes
}

/// Spells out `Self`.
pub(crate) struct ReplaceSelf<'a>(pub(crate) &'a Type);

impl VisitMut for ReplaceSelf<'_> {
    // The type of a receiver is implied, and errors must point at what was written.
    fn visit_receiver_mut(&mut self, _: &mut syn::Receiver) {}

    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(path) if path.qself.is_none() && path.path.is_ident("Self") => {
                *ty = self.0.clone()
            }
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}
