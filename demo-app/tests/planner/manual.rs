//! The one example of the manual that cannot be a doctest.

#[test]
fn the_inspectors_build_script_is_part_of_this_crates() {
    let page = include_str!("../../../docs/inspector.md");
    let (_, example) = page.split_once("```rust,ignore").unwrap();
    let lines = example.lines().take_while(|line| *line != "```");
    let statements: Vec<_> = lines.filter(|line| line.ends_with(';')).collect();
    assert_eq!(statements.len(), 3);
    for statement in statements {
        assert!(
            include_str!("../../build.rs").contains(statement),
            "{statement}"
        );
    }
}
