fn main() {
    dependent_renamed::with_fee(1);
}
