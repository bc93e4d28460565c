//! Follows a stream of changes as another toolkit's model would.

use keyway::RowChange;

/// Makes `changes` in `rows`. A row that came or changed is left as `None`, to be read again.
pub(crate) fn replay<Id, Row>(changes: &[RowChange<Id>], rows: &mut Vec<Option<Row>>) {
    for change in changes {
        match *change {
            RowChange::Insert { index, .. } => rows.insert(index, None),
            RowChange::Remove { index, .. } => drop(rows.remove(index)),
            RowChange::Update { index, .. } => rows[index] = None,
            RowChange::Move { from, to } => {
                let row = rows.remove(from);
                rows.insert(to, row);
            }
        }
    }
}
