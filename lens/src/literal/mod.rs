//! The type of `keypath!(..)`.

pub(crate) mod expansion;

use std::ops::Deref;

use crate::label::identity_by_labels;
use crate::members::{Project, ProjectCase, wrap};
use crate::shape::Type;
use crate::step::{Embeds, Identity, Step, Then};
use crate::{KeyPaths, Labeled, Labels, Path};

/// A key path whose steps are all in its type, so that it costs what the plain access costs.
///
/// It is as large as its subscript arguments, and `Copy` when they are. Its verbs are those of
/// [`Path`], and `.into()` erases it to a type that is easy to name.
#[derive(Clone, Copy)]
pub struct Literal<S>(S);

impl<S> Literal<S> {
    /// The path that takes `step`.
    #[inline(always)]
    pub const fn new(step: S) -> Self {
        Self(step)
    }

    #[inline(always)]
    pub(crate) fn into_step(self) -> S {
        self.0
    }
}

impl<Case: Embeds> Literal<Then<Identity<Case::Enum>, Case>> {
    /// Makes this enum case from its payload.
    pub fn embed(&self, payload: Case::Payload) -> Case::Enum {
        Case::embed(payload)
    }

    /// Whether `value` is this enum case.
    pub fn matches(&self, value: &Case::Enum) -> bool {
        Case::is_active(value)
    }
}

impl<S: Step> Path for Literal<S> {
    type Root = S::Root;
    type Value = S::Value;
    type Kind = S::Kind;
    type Step = S;

    #[inline(always)]
    fn step(&self) -> &S {
        &self.0
    }
}

impl<S: Step<Root: 'static>> Labeled for Literal<S> {
    fn root_type(&self) -> &'static Type {
        Type::of::<S::Root>()
    }

    fn steps(&self) -> Labels<'_> {
        let mut labels = Labels::new();
        self.0.labels(&mut labels);
        labels
    }
}

identity_by_labels!([S: Step<Root: 'static>] Literal<S>);

impl<S: Clone, Next> Project<Next> for Literal<S> {
    type Output = Literal<Then<S, Next>>;

    #[inline(always)]
    fn project(&self, step: Next) -> Self::Output {
        Literal(Then(self.0.clone(), step))
    }
}

impl<S: Clone, Next> ProjectCase<Next> for Literal<S> {
    type Output = Literal<Then<S, Next>>;

    #[inline(always)]
    fn project_case(&self, step: Next) -> Self::Output {
        self.project(step)
    }
}

impl<S: Step<Value: KeyPaths>> Deref for Literal<S> {
    type Target = <S::Value as KeyPaths>::Members<Self>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        wrap(self)
    }
}
