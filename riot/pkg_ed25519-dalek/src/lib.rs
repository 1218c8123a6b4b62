//! ed25519-dalek for glue.c, which passes only valid pointers.

#![no_std]

use core::{mem::MaybeUninit, slice};

use ed25519_dalek::hazmat::{raw_sign, ExpandedSecretKey};
use ed25519_dalek::{Signature, Verifier, VerifyingKey};
use sha2::Sha512;

unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

#[no_mangle]
extern "C" fn crate_public_key(public_key: &mut MaybeUninit<[u8; 32]>, seed: &[u8; 32]) {
    public_key.write(VerifyingKey::from(&ExpandedSecretKey::from(seed)).to_bytes());
}

#[no_mangle]
unsafe extern "C" fn crate_sign(
    signature: &mut MaybeUninit<[u8; 64]>,
    message: *const u8,
    size: usize,
    seed: &[u8; 32],
    public_key: &[u8; 32],
) -> bool {
    let Ok(public) = VerifyingKey::from_bytes(public_key) else {
        return false;
    };
    // A SigningKey would work out the public key again, which doubles the time.
    let secret = ExpandedSecretKey::from(seed);
    let message = slice::from_raw_parts(message, size);
    signature.write(raw_sign::<Sha512>(&secret, message, &public).to_bytes());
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
    VerifyingKey::from_bytes(public_key).is_ok_and(|key| {
        key.verify(message, &Signature::from_bytes(signature))
            .is_ok()
    })
}
