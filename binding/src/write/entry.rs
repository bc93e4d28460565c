//! A write to one entry of a map or one case of an enum, which touches no other.

use std::any::Any;
use std::rc::Rc;

use keyway_lens::PathError;
use keyway_lens::shape::ValueOps;
use keyway_lens::step::{AnyInside, AnyOptional};

use super::diff::freeze_child;
use super::{Dropped, announce, catch_up, check_not_edited, each_twin, follow_inside};
use crate::place::{Anchor, At};
use crate::state::same_any;

/// Lets `set` change `entry` in `owner`. `payload` leads to what the entry holds, and to `anchor`.
pub(crate) fn edit_entry(
    owner: At<'_>,
    entry: &dyn AnyOptional,
    payload: &dyn AnyInside,
    anchor: Rc<Anchor>,
    ops: Option<ValueOps>,
    set: impl FnOnce(&mut dyn Any) -> Result<(), PathError>,
) -> Result<(), Dropped> {
    check_not_edited(At::whole(&anchor));
    catch_up(At::whole(&anchor));
    drop(anchor);
    let anchors = |owner: At<'_>| {
        let branch = owner.existing_branch();
        branch.map_or_else(Default::default, |branch| branch.insides_by(payload))
    };
    let mut locked = owner.lock();
    let before = payload.find(locked.get(owner).ok_or(Dropped)?).ok();
    let old = entry.wrap(before);
    if let Some(before) = before {
        each_twin(owner, |twin| {
            for anchor in anchors(twin) {
                freeze_child(&anchor, before);
            }
        });
    }
    let result = set(locked.get_mut().ok_or(Dropped)?);
    let after = payload.find(locked.get(owner).ok_or(Dropped)?).ok();
    let changed = ops.is_none_or(|ops| !same_any(&*old, &*entry.wrap(after), ops));
    announce(owner, &locked, None, changed, &mut |twin| {
        for anchor in anchors(twin) {
            follow_inside(&anchor, None, after);
        }
    });
    Ok(result?)
}
