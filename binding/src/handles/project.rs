//! Takes a key path's steps from a place.

use std::rc::Rc;

use keyway_lens::PathError;
use keyway_lens::shape::Shape;
use keyway_lens::step::{AnyInside, AnyStep, Form, Step};

use super::sources::{Entry, Member};
use crate::graph::{Memo, Source, track};
use crate::place::{At, Link, Location, Place, Watch};
use crate::state::{clone_any, declared_id};

#[inline(always)]
#[track_caller]
pub(super) fn project<S: Step<Value: Clone> + 'static>(
    from: &Place<S::Root>,
    step: &S,
) -> Place<S::Value> {
    #[cold]
    #[track_caller]
    fn unreached<S: Step>(from: At<'_>, step: &S, error: PathError) -> ! {
        let (mut labels, mut path) = (keyway_lens::Labels::new(), from.to_string());
        step.labels(&mut labels);
        keyway_lens::write_labels(&labels, &mut path).expect("a string takes any text");
        panic!("cannot reach {path}: {error}; `try_at` gives `None` instead")
    }

    match follow(from, step, Watch::Found) {
        Ok(place) => place,
        Err(error) => unreached(from.at(), step, error),
    }
}

#[inline]
pub(super) fn try_project<S: Step<Value: Clone> + 'static>(
    from: &Place<S::Root>,
    step: &S,
) -> Option<Place<S::Value>> {
    follow(from, step, Watch::Presence).ok()
}

#[inline(always)]
fn follow<S: Step<Value: Clone> + 'static>(
    from: &Place<S::Root>,
    step: &S,
    watch: Watch,
) -> Result<Place<S::Value>, PathError> {
    step.introduce();
    if S::PASSES_GENERIC {
        learn_id(from.at());
    }
    if let Some(field) = step.stored().and_then(|offset| from.field(offset)) {
        return Ok(field);
    }
    let end = walk(from.at(), &|visit| step.forms(visit), watch)?;
    end.at().hold(clone_any::<S::Value>);
    Ok(Place::new(end.at(), from.carried()))
}

/// Binds the payload around `at` to its id, if the shape of its type was unknown until now.
#[inline]
fn learn_id(at: At<'_>) {
    let mut anchor = at.anchor();
    while let Link::Inside(link) = anchor.link() {
        if link.step.is_payload() {
            let payload = At::whole(anchor);
            if link.id().is_none() && payload.ty().shape().is_some_and(Shape::has_id) {
                let id = payload.lend(|value| Some(declared_id(value)?.boxed()));
                if let Some(id) = id.flatten() {
                    link.id.get_or_init(|| id);
                }
            }
            return;
        }
        anchor = link.branch.at().anchor();
    }
}

type Forms<'a> = &'a dyn Fn(&mut dyn FnMut(Form));

/// The running effect comes to depend, by `watch`, on each step that may be absent.
pub(crate) fn walk(from: At<'_>, forms: Forms<'_>, watch: Watch) -> Result<Location, PathError> {
    let mut here = Ok(from.to_owned());
    forms(&mut |form| {
        let Ok(location) = &here else { return };
        let at = location.at();
        here = match form {
            Form::Field(field) => match at.field(field.offset()) {
                Some(field) => Ok(field.to_owned()),
                None => inside(at, Rc::new(field), watch),
            },
            Form::Inside(step) => match in_owner(at) {
                Some((owner, payload)) => inside(owner, payload, watch),
                None => inside(at, step, watch),
            },
            Form::Optional(step) => Ok(member(at, &*Rc::clone(&step), || Entry::new(step))),
            Form::Computed(step) => Ok(member(at, &*Rc::clone(&step), || Member(step))),
        };
    });
    here
}

/// If `at` is a copy of a map's entry or an enum's case: the way to its payload that copies nothing.
fn in_owner(at: At<'_>) -> Option<(At<'_>, Rc<dyn AnyInside>)> {
    let payload = at
        .anchor()
        .memo()
        .filter(|_| at.anchor().is_root())?
        .source
        .payload()?;
    Some((at.anchor().owner()?, Rc::clone(payload)))
}

fn inside(at: At<'_>, step: Rc<dyn AnyInside>, watch: Watch) -> Result<Location, PathError> {
    at.anchor().refresh_for_read();
    let id = |parent: &dyn std::any::Any| {
        let value = step.find(parent)?;
        let id = step.is_payload().then(|| declared_id(value)).flatten();
        Ok(id.map(|id| id.boxed()))
    };
    let (id, found) = match at.lend(id).unwrap_or(Err(PathError::Absent)) {
        Ok(id) => (id, Ok(())),
        Err(error) => (None, Err(error)),
    };
    let anchor = at.branch().inside(step, id, found.is_ok());
    track(At::whole(&anchor), watch, None);
    if found.is_ok() && anchor.gone.get() {
        track(At::whole(&anchor), Watch::Write, None);
    }
    found.map(|()| Location::whole(anchor))
}

fn member<S: Source + 'static>(
    owner: At<'_>,
    step: &dyn AnyStep,
    source: impl FnOnce() -> S,
) -> Location {
    let known = owner.existing_branch().and_then(|branch| branch.memo(step));
    Location::whole(known.unwrap_or_else(|| {
        let root = Memo::root(step.value_type(), Some(owner), source());
        if !owner.anchor().is_root() {
            // If the owner vanishes, the getter reads a copy of it, or else its last result stays.
            match owner.ops() {
                Some(ops) => owner.hold(ops.clone),
                None => root.refresh(),
            }
        }
        root
    }))
}
