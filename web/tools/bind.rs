//! `bind WASM FOLDER` writes the engine, its JavaScript and its types. This is all that the build
//! needs of the program `wasm-bindgen`, which takes many times as long to compile.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, wasm, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: bind WASM FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).web(true)?.out_name("engine").typescript(true);
    // After a trap, such as running out of memory, the module starts the engine again with this
    // function.
    bindgen.reset_state_function(true);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
