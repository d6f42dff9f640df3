// The primitives of input.sml, output.sml and png.sml in stdlib/formats/, which say what each
// gives.
#define ZLIB_CONST
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <memory>
#include <new>

#include "interp/basis/arrays/groups.hpp"
#include "interp/basis/draft.hpp"
#include "interp/basis/path.hpp"

namespace paraml::interp::basis::arrays {
namespace {

/// Fills fresh bytes from an index on, out of a regular file.
Int readAt(PrimitiveCall& call, Int descriptor, Int offset, Value bytes, Int first) {
  const auto size = static_cast<Int>(bytes.header().length());
  chargeBytes(call, size);
  Int done = 0;
  while (first + done < size) {
    const Int count = outcome::of(
        pread(descriptor, bytes.bytes() + first + done, size - first - done, offset + done));
    if (count <= 0 && count != -EINTR) {
      return count < 0 ? count : done;
    }
    done += std::max<Int>(count, 0);
  }
  return done;
}

Value fromUtf16(PrimitiveCall& call, bool bigEndian, std::string_view text) {
  call.charge(static_cast<Int>(text.size()));
  iconv_t converter = iconv_open("UTF-8", bigEndian ? "UTF-16BE" : "UTF-16LE");
  if (converter == reinterpret_cast<iconv_t>(-1)) {
    return outcome::failure();
  }
  const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);
  std::string converted(text.size() / 2 * 3, '\0');
  char* in = const_cast<char*>(text.data());
  char* out = converted.data();
  std::size_t unread = text.size();
  std::size_t room = converted.size();
  iconv(converter, &in, &unread, &out, &room);
  return call.heap->makeRecord(
      {call.heap->makeString({converted.data(), out}), call.heap->makeString({in, unread})});
}

Draft& draftOf(Value draft) {
  return static_cast<Draft&>(gc::Heap::externalOf(draft));
}

Value beginDraft(PrimitiveCall& call, std::string_view name) {
  auto draft = std::make_unique<Draft>();
  const Int result = draft->begin(systemPath(call, name));
  return result < 0 ? outcome::failure(result) : call.heap->makeExternal(std::move(draft));
}

void reserveDraft(Value draft, Int bytes) {
  draftOf(draft).reserve(bytes);
}

Int writeDraft(PrimitiveCall& call, Value draft, std::string_view bytes) {
  chargeBytes(call, bytes.size());
  return draftOf(draft).write(bytes);
}

Value localPath(PrimitiveCall& call, Value draft) {
  return call.heap->makeString(draftOf(draft).localPath());
}

Int writeAt(PrimitiveCall& call, std::string_view path, Int offset, std::string_view bytes,
            Int first, Int count) {
  chargeBytes(call, count);
  return Draft::writeAt(systemPath(call, path), offset, bytes.substr(first, count));
}

Int commitDraft(Value draft) {
  return draftOf(draft).commit(false);
}

void discardDraft(Value draft) {
  draftOf(draft).discard();
}

const Bytef* unsignedBytes(std::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

/// Parts end at a byte's boundary, so that those made by several cells join into one stream.
Value deflatePart(PrimitiveCall& call, std::string_view bytes, bool isLast) {
  constexpr int level = 2;
  constexpr int memoryLevel = 8;
  constexpr std::size_t flushBytes = 16;
  call.charge(16 * static_cast<Int>(bytes.size()));
  z_stream stream{.next_in = unsignedBytes(bytes), .avail_in = static_cast<uInt>(bytes.size())};
  if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, memoryLevel, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, bytes.size()) + flushBytes, '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, isLast ? Z_FINISH : Z_SYNC_FLUSH);
  const auto checksum = static_cast<Int>(adler32_z(1, unsignedBytes(bytes), bytes.size()));
  return call.heap->makeRecord(
      {call.heap->makeString({packed.data(), stream.total_out}), Value::fromInt(checksum)});
}

Int joinChecksums(Int first, Int second, Int secondSize) {
  return static_cast<Int>(adler32_combine(first, second, secondSize));
}

Int crc(PrimitiveCall& call, std::string_view bytes) {
  call.charge(static_cast<Int>(bytes.size()));
  return static_cast<Int>(crc32_z(0, unsignedBytes(bytes), bytes.size()));
}

}  // namespace

void addFilePrimitives(PrimitiveTable& table) {
  table["descriptor_read_at"] = adapt<readAt>;
  table["text_from_utf16"] = adapt<fromUtf16>;
  table["draft_begin"] = adapt<beginDraft>;
  table["draft_reserve"] = adapt<reserveDraft>;
  table["draft_write"] = adapt<writeDraft>;
  table["draft_local_path"] = adapt<localPath>;
  table["draft_write_at"] = adapt<writeAt>;
  table["draft_commit"] = adapt<commitDraft>;
  table["draft_discard"] = adapt<discardDraft>;
  table["zlib_deflate"] = adapt<deflatePart>;
  table["zlib_join_checksums"] = adapt<joinChecksums>;
  table["zlib_crc"] = adapt<crc>;
}

}  // namespace paraml::interp::basis::arrays
