//! Container values.

use keyway::prelude::*;

use crate::support::Heard;

entries! { trait Tabs for ContainerValues { badge: u32 = 0 } }

#[test]
fn only_the_direct_container_reads_a_childs_value() {
    let (window, badge) = (Environment::new(), keypath!(ContainerValues.badge));
    let tabs = window.child();
    let (inbox, sent) = (tabs.child(), tabs.child());
    let (row, heard) = (inbox.child(), Heard::default());
    heard.watch("tabs", &window.container_value(&tabs, badge).unwrap());
    heard.watch("inbox", &tabs.container_value(&inbox, badge).unwrap());
    heard.watch("sent", &tabs.container_value(&sent, badge).unwrap());
    heard.watch("row", &inbox.container_value(&row, badge).unwrap());
    inbox.set_container_value(badge, 3);
    assert_eq!(heard.take(), "inbox=3");
    assert_eq!(window.container_value(&inbox, badge), None);
    inbox.unset_container_value(badge);
    assert_eq!(heard.take(), "inbox=0");
}

#[test]
fn a_container_value_follows_a_binding() {
    let (window, badge) = (Environment::new(), keypath!(ContainerValues.badge));
    let (sheet, unread) = (window.present(|| ()), Store::new(1).binding());
    sheet.follow_container_value(badge, &unread);
    let read = window.container_value(&sheet, badge).unwrap();
    unread.set(2);
    assert_eq!(read.get(), 2);
}
