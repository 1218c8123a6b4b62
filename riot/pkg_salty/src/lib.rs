//! salty for glue.c, which passes only valid pointers.

#![no_std]

use core::{mem::MaybeUninit, slice};

use salty::{Keypair, PublicKey, SecretKey, Signature};

unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

#[no_mangle]
extern "C" fn crate_public_key(public_key: &mut MaybeUninit<[u8; 32]>, seed: &[u8; 32]) {
    public_key.write(PublicKey::from(&SecretKey::from(seed)).to_bytes());
}

/// A function of its own, because it branches on the key, which the leak tracer must know is public.
#[no_mangle]
#[inline(never)]
fn crate_unpack(public_key: &[u8; 32]) -> Option<PublicKey> {
    PublicKey::try_from(public_key).ok()
}

#[no_mangle]
unsafe extern "C" fn crate_sign(
    signature: &mut MaybeUninit<[u8; 64]>,
    message: *const u8,
    size: usize,
    seed: &[u8; 32],
    public_key: &[u8; 32],
) -> bool {
    let Some(public) = crate_unpack(public_key) else {
        return false;
    };
    let secret = SecretKey::from(seed);
    let pair = Keypair { secret, public };
    signature.write(pair.sign(slice::from_raw_parts(message, size)).to_bytes());
    true
}

#[no_mangle]
unsafe extern "C" fn crate_verify(
    signature: &[u8; 64],
    message: *const u8,
    size: usize,
    public_key: &[u8; 32],
) -> bool {
    let message = slice::from_raw_parts(message, size);
    crate_unpack(public_key)
        .is_some_and(|key| key.verify(message, &Signature::from(signature)).is_ok())
}
