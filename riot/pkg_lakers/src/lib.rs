//! lakers behind glue/handshake.h: EDHOC's initiator, with static keys and cipher suite 2.
//!
//! EDHOC gives keys for OSCORE, which lakers lacks. So `glue_seal` and `glue_open` only put those
//! keys to use: AES-CCM under the master secret, with the master salt, the direction and a count
//! as the nonce. That is no standard, and it takes each message once and in order.

#![no_std]

use core::{mem, ptr::addr_of_mut, slice};

use ccm::aead::{AeadInPlace, KeyInit};
use lakers::{
    credential_check_or_fetch, parse_message_2, Credential, CredentialTransfer, EDHOCMethod,
    EDHOCSuite, EdhocInitiator, EdhocInitiatorWaitM2, EdhocMessageBuffer,
};
use p256::elliptic_curve::point::DecompressPoint;

type Crypto = lakers_crypto_rustcrypto::Crypto<Random>;
type Cipher = ccm::Ccm<aes::Aes128, ccm::consts::U8, ccm::consts::U13>;

const TAG_SIZE: usize = 8;
const SENT: usize = 0;
const RECEIVED: usize = 1;

unsafe extern "C" {
    safe fn abort() -> !;
    fn glue_random(out: *mut u8, size: usize);
}

#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

struct Random;

impl rand_core::CryptoRng for Random {}

impl rand_core::RngCore for Random {
    fn next_u32(&mut self) -> u32 {
        rand_core::impls::next_u32_via_fill(self)
    }

    fn next_u64(&mut self) -> u64 {
        rand_core::impls::next_u64_via_fill(self)
    }

    fn fill_bytes(&mut self, out: &mut [u8]) {
        unsafe { glue_random(out.as_mut_ptr(), out.len()) }
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), rand_core::Error> {
        self.fill_bytes(out);
        Ok(())
    }
}

#[repr(C)]
struct Bytes {
    bytes: *const u8,
    size: usize,
}

impl Bytes {
    fn get(&self) -> Option<&[u8]> {
        (!self.bytes.is_null()).then(|| unsafe { slice::from_raw_parts(self.bytes, self.size) })
    }
}

#[repr(C)]
struct Credentials {
    secret: Bytes,
    own: Bytes,
    trusted: Bytes,
}

#[repr(C)]
struct Datagram {
    content: Bytes,
    room: usize,
}

impl Datagram {
    /// Makes `parts` its content, and gives that.
    fn fill(&mut self, parts: &[&[u8]]) -> Option<&mut [u8]> {
        let room = unsafe { slice::from_raw_parts_mut(self.content.bytes.cast_mut(), self.room) };
        let mut size = 0;
        for part in parts {
            room.get_mut(size..size + part.len())?.copy_from_slice(part);
            size += part.len();
        }
        self.content.size = size;
        Some(&mut room[..size])
    }
}

struct Keys {
    secret: [u8; 16],
    salt: [u8; 8],
    counts: [u32; 2],
}

impl Keys {
    fn nonce(&self, direction: usize) -> [u8; 13] {
        let mut nonce = [direction as u8; 13];
        nonce[..8].copy_from_slice(&self.salt);
        nonce[9..].copy_from_slice(&self.counts[direction].to_be_bytes());
        nonce
    }
}

/// With this layout, all zeros are `Idle`.
#[repr(u8)]
enum Session {
    Idle,
    Waiting(EdhocInitiatorWaitM2<Crypto>, *const Credentials),
    Connected(Keys),
}

/// The glue is called from one thread at a time.
fn session() -> &'static mut Session {
    static mut SESSION: Session = Session::Idle;
    unsafe { &mut *addr_of_mut!(SESSION) }
}

fn connect(out: &mut Datagram, keys: &Credentials) -> Option<()> {
    let secret: [u8; 32] = keys.secret.get()?.try_into().ok()?;
    p256::SecretKey::from_bytes(&secret.into()).ok()?;
    let crypto = Crypto::new(Random);
    let mut initiator =
        EdhocInitiator::new(crypto, EDHOCMethod::StatStat, EDHOCSuite::CipherSuite2);
    initiator.set_identity(secret, Credential::parse_ccs(keys.own.get()?).ok()?);
    let (waiting, message_1) = initiator.prepare_message_1(None, &None).ok()?;
    out.fill(&[message_1.as_slice()])?;
    *session() = Session::Waiting(waiting, keys);
    Some(())
}

fn answer(out: &mut Datagram, datagram: &Datagram) -> Option<()> {
    let Session::Waiting(waiting, keys) = mem::replace(session(), Session::Idle) else {
        return None;
    };
    glue_disconnect();
    let message_2 = EdhocMessageBuffer::new_from_slice(datagram.content.get()?).ok()?;

    // The library panics at a point that is not on the curve, and anybody can send one.
    let (x, _) = parse_message_2(&message_2).ok()?;
    p256::AffinePoint::decompress(&x.into(), 0.into()).into_option()?;

    let (parsed, _, named, extra) = waiting.parse_message_2(&message_2).ok()?;
    if extra.is_some_and(|item| item.is_critical) {
        return None;
    }
    let trusted = Credential::parse_ccs(unsafe { &*keys }.trusted.get()?).ok()?;
    let server = credential_check_or_fetch(Some(trusted), named).ok()?;
    let verified = parsed.verify_message_2(server).ok()?;
    let (sent, message_3, _) = verified
        .prepare_message_3(CredentialTransfer::ByReference, &None)
        .ok()?;
    out.fill(&[message_3.as_slice()])?;
    let mut done = sent.completed_without_message_4().ok()?;
    *session() = Session::Connected(Keys {
        secret: *done.edhoc_exporter(0, &[], 16).first_chunk()?,
        salt: *done.edhoc_exporter(1, &[], 8).first_chunk()?,
        counts: [0, 0],
    });
    Some(())
}

fn seal(out: &mut Datagram, data: &[u8], keys: &mut Keys) -> Option<()> {
    let nonce = keys.nonce(SENT);
    keys.counts[SENT] = keys.counts[SENT].checked_add(1)?;
    let (text, tag) = out.fill(&[data, &[0; TAG_SIZE]])?.split_at_mut(data.len());
    let made = Cipher::new(&keys.secret.into()).encrypt_in_place_detached(&nonce.into(), &[], text);
    tag.copy_from_slice(&made.ok()?);
    Some(())
}

fn open(data: &mut Datagram, datagram: &Datagram, keys: &mut Keys) -> Option<()> {
    let (text, tag) = datagram.content.get()?.split_last_chunk::<TAG_SIZE>()?;
    let nonce = keys.nonce(RECEIVED);
    Cipher::new(&keys.secret.into())
        .decrypt_in_place_detached(&nonce.into(), &[], data.fill(&[text])?, tag.into())
        .ok()?;
    keys.counts[RECEIVED] = keys.counts[RECEIVED].checked_add(1)?;
    Some(())
}

fn with_keys(work: impl FnOnce(&mut Keys) -> Option<()>) -> bool {
    match session() {
        Session::Connected(keys) => work(keys).is_some(),
        _ => false,
    }
}

#[no_mangle]
extern "C" fn glue_connect(out: &mut Datagram, credentials: &Credentials) -> bool {
    matches!(session(), Session::Idle) && connect(out, credentials).is_some()
}

#[no_mangle]
extern "C" fn glue_answer(out: &mut Datagram, datagram: &Datagram) -> bool {
    matches!(session(), Session::Waiting(..)) && answer(out, datagram).is_some()
}

#[no_mangle]
extern "C" fn glue_is_connected() -> bool {
    matches!(session(), Session::Connected(_))
}

#[no_mangle]
extern "C" fn glue_seal(out: &mut Datagram, bytes: *const u8, size: usize) -> bool {
    with_keys(|keys| seal(out, Bytes { bytes, size }.get()?, keys))
}

#[no_mangle]
extern "C" fn glue_open(data: &mut Datagram, datagram: &Datagram) -> bool {
    with_keys(|keys| open(data, datagram, keys))
}

#[no_mangle]
extern "C" fn glue_disconnect() {
    let bytes = (session() as *mut Session).cast::<u8>();
    for at in 0..mem::size_of::<Session>() {
        unsafe { bytes.add(at).write_volatile(0) }
    }
}
