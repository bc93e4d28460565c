#[path = "../support/user.rs"]
mod user;

use user::User;

#[test]
fn the_blocks_of_the_tutorial_make_up_this_program() {
    let tutorial = include_str!("../../../docs/tutorial.md");
    let blocks = tutorial.split("```rust").skip(1);
    let taught = blocks.flat_map(|rest| rest.lines().take_while(|&line| line != "```"));
    let program = include_str!("main.rs").lines();
    let program = program.skip_while(|line| !line.starts_with("use "));
    let program = program.take_while(|&line| line != "#[cfg(test)]");
    assert_eq!(
        Vec::from_iter(taught.filter(|line| !line.is_empty())),
        Vec::from_iter(program.filter(|line| !line.is_empty())),
    );
}

#[test]
fn it_does_what_the_tutorial_says() {
    let user = User::opens(crate::open);
    for (row, name) in ["Tent", "Wool socks"].into_iter().enumerate() {
        user.click("Add");
        user.click_nth("Name", row);
        user.write(name);
    }
    assert!(user.sees("2 left to pack"));
    user.click("Packed");
    assert!(user.sees("1 left to pack"));
    user.click("Remove");
    assert_eq!(user.read_all("Name"), ["Wool socks"]);

    user.click("Undo");
    assert_eq!(user.read_all("Name"), ["Tent", "Wool socks"]);
    user.click("Undo");
    assert!(user.sees("2 left to pack"));
    user.click("Undo");
    assert_eq!(user.read_all("Name"), ["Tent", ""]);
    user.click("Redo");
    assert_eq!(user.read_all("Name"), ["Tent", "Wool socks"]);
}
