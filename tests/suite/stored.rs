//! What a release has stored on disk stays of use.

use crate::sandbox::{Sandbox, data};

#[test]
fn work_that_a_release_left_unfinished_is_taken_up() {
    let parts = "brom-3x6-misere-packed.parts";
    for (request, left, news) in [
        ("bowling -k 5 --pins 1e5", &["bowling-k05-100000.ntb.partial"][..], "continues from"),
        ("heap 0.6 --up-to 1e5", &["octal-0.6-100000.ntb.partial"], "continues from heap"),
        (
            "brom --board 3x6 --packed",
            &[&format!("{parts}/plan"), &format!("{parts}/p2-0.part")],
            "from 1 of its 3",
        ),
    ] {
        let (sandbox, straight) = (Sandbox::new(), Sandbox::generated(request));
        for name in left {
            sandbox.write(&format!("tables/{name}"), data(&format!("format-1/unfinished/{name}")));
        }
        let said = sandbox.run(&format!("generate {request}")).ends(0, &[news]).stderr;
        assert!(!said.contains("without it"), "{said}");
        assert_eq!(sandbox.tables(), straight.tables());
        let table = format!("tables/{}", straight.tables()[0]);
        assert!(sandbox.read(&table) == straight.read(&table), "{table}");
    }
}
