//! Reads `Type.member[argument]?.member!`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::format_ident;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Ident, Lit, Token, Type, token};

pub(crate) struct KeyPath {
    pub(super) root: Type,
    pub(super) steps: Vec<Step>,
}

pub(super) enum Step {
    Member(Ident),
    Subscript(Box<Expr>, Span),
    Force(Span),
    Chain(Span),
}

impl Step {
    pub(super) fn argument(&self) -> Option<&Expr> {
        match self {
            Self::Subscript(argument, _) => Some(argument),
            _ => None,
        }
    }
}

impl Parse for KeyPath {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let root = parse_root(input)?;
        let mut steps = Vec::new();
        while !input.is_empty() {
            if input.parse::<Option<Token![.]>>()?.is_some() {
                steps.extend(parse_members(input)?.into_iter().map(Step::Member));
            } else if let Some(force) = input.parse::<Option<Token![!]>>()? {
                steps.push(Step::Force(force.span));
            } else if let Some(chain) = input.parse::<Option<Token![?]>>()? {
                steps.push(Step::Chain(chain.span));
            } else if input.peek(token::Bracket) {
                steps.push(parse_subscript(input)?);
            } else if input.peek(token::Paren) {
                return Err(input.error(
                    "a key path names a member without calling it; remove the parentheses",
                ));
            } else {
                return Err(input.error("expected a step: `.member`, `[argument]`, `?` or `!`"));
            }
        }
        Ok(Self { root, steps })
    }
}

/// The type ends at the first step. Left to itself, `Type!` would parse as a macro call.
fn parse_root(input: ParseStream<'_>) -> syn::Result<Type> {
    if input.is_empty() {
        return Err(input.error("expected a type and its steps, such as `Trip.city`"));
    }
    let (mut tokens, mut open_angles) = (TokenStream::new(), 0_i32);
    let mut after_dash = false;
    while !input.is_empty() {
        let at_step = input.peek(Token![.]) || input.peek(Token![!]) || input.peek(Token![?]);
        if open_angles == 0 && !tokens.is_empty() && (at_step || input.peek(token::Bracket)) {
            break;
        }
        let token: TokenTree = input.parse()?;
        let sign = if let TokenTree::Punct(punct) = &token {
            punct.as_char()
        } else {
            ' '
        };
        open_angles += i32::from(sign == '<') - i32::from(sign == '>' && !after_dash);
        after_dash = sign == '-';
        tokens.extend([token]);
    }
    syn::parse2(tokens)
}

/// One member, or two where the lexer took `.0.1` for a float.
fn parse_members(input: ParseStream<'_>) -> syn::Result<Vec<Ident>> {
    if input.peek(Ident) {
        return Ok(vec![input.parse()?]);
    }
    let expected = "expected the name of a member, or the position of a tuple element";
    let number: Lit = input
        .parse()
        .map_err(|error| Error::new(error.span(), expected))?;
    let digits = match &number {
        Lit::Int(number) => number.to_string(),
        Lit::Float(number) => number.to_string(),
        _ => return Err(Error::new(number.span(), expected)),
    };
    let element = |position: &str| match position.parse::<usize>() {
        Ok(position) => Ok(format_ident!("_{position}", span = number.span())),
        Err(_) => Err(Error::new(number.span(), expected)),
    };
    digits.split('.').map(element).collect()
}

/// Several arguments are one tuple.
fn parse_subscript(input: ParseStream<'_>) -> syn::Result<Step> {
    let content;
    let brackets = syn::bracketed!(content in input);
    let arguments = content.parse_terminated(Expr::parse, Token![,])?;
    let span = brackets.span.join();
    match arguments.len() {
        0 => Err(Error::new(span, "a subscript needs an argument")),
        1 => Ok(Step::Subscript(Box::new(arguments[0].clone()), span)),
        _ => Ok(Step::Subscript(syn::parse_quote!((#arguments)), span)),
    }
}
