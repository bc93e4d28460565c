//! Reads `pub trait Name for Record { entry: Type = default, .. }`.

use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Expr, Ident, Token, Type, Visibility};

/// Any number of traits.
pub(crate) struct Declarations(pub(super) Vec<Entries>);

pub(super) struct Entries {
    pub(super) attributes: Vec<Attribute>,
    pub(super) visibility: Visibility,
    pub(super) name: Ident,
    pub(super) record: Type,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub(super) docs: Vec<Attribute>,
    pub(super) read_only: bool,
    pub(super) name: Ident,
    pub(super) ty: Type,
    pub(super) default: Expr,
}

impl Parse for Declarations {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut all = Vec::new();
        while !input.is_empty() {
            all.push(input.parse()?);
        }
        Ok(Self(all))
    }
}

impl Parse for Entries {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        input.parse::<Token![trait]>()?;
        let name = input.parse()?;
        if input.parse::<Option<Token![for]>>()?.is_none() {
            return Err(input.error("expected the record, such as `for EnvironmentValues`"));
        }
        let record = input.parse()?;
        let body;
        syn::braced!(body in input);
        let mut entries: Vec<Entry> = Vec::new();
        while !body.is_empty() {
            let entry: Entry = body.parse()?;
            if entries.iter().any(|earlier| earlier.name == entry.name) {
                let twice = format!("the entry `{}` is declared twice", entry.name);
                return Err(Error::new(entry.name.span(), twice));
            }
            entries.push(entry);
            if body.parse::<Option<Token![;]>>()?.is_none() && !body.is_empty() {
                body.parse::<Token![,]>()?;
            }
        }
        Ok(Self {
            attributes,
            visibility,
            name,
            record,
            entries,
        })
    }
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (mut docs, mut read_only) = (Vec::new(), false);
        for attribute in input.call(Attribute::parse_outer)? {
            if attribute.path().is_ident("doc") {
                docs.push(attribute);
            } else if attribute.path().is_ident("keyway")
                && attribute
                    .parse_args::<Ident>()
                    .is_ok_and(|word| word == "readonly")
            {
                read_only = true;
            } else {
                let allowed = "an entry takes only doc comments and `#[keyway(readonly)]`";
                return Err(Error::new_spanned(attribute, allowed));
            }
        }
        if input.peek(Token![pub]) {
            return Err(input.error("an entry is as visible as its trait; remove this"));
        }
        let name: Ident = input.parse()?;
        input.parse::<Token![:]>()?;
        let ty = input.parse()?;
        if input.parse::<Option<Token![=]>>()?.is_none() {
            let missing = format!("the entry `{name}` needs a default: `{name}: Type = value`");
            return Err(Error::new(name.span(), missing));
        }
        Ok(Self {
            docs,
            read_only,
            name,
            ty,
            default: input.parse()?,
        })
    }
}
