use std::io::Cursor;
use std::path::Path;

use super::*;

fn create_driver<S>(text: &str, sink: S) -> BlockDriver<'static, S, u64> {
    let options = BlockOptions { size: Some(text.len() as u64), counts_lines: true, ..BlockOptions::default() };
    BlockDriver::new(InputName(Path::new("input")), Box::new(Cursor::new(text.to_owned())), options, sink)
}

#[test]
fn emits_blocks_in_order_with_line_offsets() {
    let text: String = (0..500_000).map(|index| format!("{index}{}", ["\n", "\r\n", "\r"][index % 3])).collect();
    let mut copy = Vec::new();
    let driver = create_driver(&text, &mut copy);
    driver.run_workers(|| {
        driver.map_blocks(|block, turn| {
            assert!(block.bytes.starts_with(block.line_offset.to_string().as_bytes()));
            turn.emit(|copy| {
                copy.extend_from_slice(block.bytes);
                Ok(())
            });
        });
    });
    assert_eq!(driver.finish().unwrap().line_count, 500_000);
    assert!(copy == text.as_bytes());
}

#[test]
fn emits_nothing_after_a_sink_error() {
    let mut emit_count = 0;
    let driver = create_driver(&"line\n".repeat(1 << 20), &mut emit_count);
    driver.run_workers(|| {
        driver.map_blocks(|block, turn| {
            turn.emit(|emit_count| {
                **emit_count += 1;
                Err(block.byte_offset)
            });
        });
    });
    assert_eq!(driver.finish().err(), Some(0));
    assert_eq!(emit_count, 1);
}
