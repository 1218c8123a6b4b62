#![no_std]

extern "C" {
    fn abort() -> !;
}

#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { abort() }
}

/// main.c hands this to the harness. The example is FNV-1a: call your library here.
#[no_mangle]
unsafe extern "C" fn hash(digest: *mut [u8; 4], message: *const u8, size: usize) -> bool {
    let message = core::slice::from_raw_parts(message, size);
    let state = message.iter().fold(0x811c9dc5_u32, |state, &byte| {
        (state ^ u32::from(byte)).wrapping_mul(0x01000193)
    });
    digest.write(state.to_be_bytes());
    true
}
