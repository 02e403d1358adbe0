/*
 * Stands in for CoreFoundation, ApplicationServices and CoreGraphics, under their symbols and C
 * types. Objects live here and are counted; any misuse that would crash a Mac, or corrupt it
 * quietly, aborts. As on a Mac, the app, the pasteboard and the session are behind a socket, so
 * that several processes see the same ones. StandInMac is the other end.
 *
 * Built with -DPROGRAM it is instead every system program that pplx runs, and the app's process.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <libgen.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* A type's tag on the wire. */
enum {
  NUL = 'n', STRING = 's', NUMBER = 'i', BOOLEAN = 'b', DATA = 'd', URL = 'u', ARRAY = 'a',
  DICTIONARY = 'm', ELEMENT = 'e', AX_ERROR = 'x', PASTEBOARD = 'p', EVENT = 'k'
};

typedef struct Object {
  uint32_t magic;
  int type;
  _Atomic long references;
  int64_t a, b;
  long count;
  void *payload;
} Object, *Ref;

typedef struct { long location, length; } CFRange;

#define MAGIC 0xCF0B1EC7u
#define ITEMS(ref) ((Ref *)(ref)->payload)
#define NEED(ref, type) need(ref, type, __func__)
#define REQUIRE(condition) ((condition) ? (void)0 : die(__func__, "requires " #condition))

/* A Boolean is one byte; the rest of the register may hold anything. */
typedef unsigned Boolean;
#define TRUTH(value) (0x7700u | ((value) ? 1 : 0))

static _Atomic long live;
const long kCFTypeArrayCallBacks[5] = {0, 1, 2, 3, 4};

static void die(const char *where, const char *what) {
  fprintf(stderr, "stand-in: %s: %s\n", where, what);
  abort();
}

static Ref need(Ref ref, int type, const char *where) {
  if (!ref) die(where, "NULL reference");
  if (ref->magic != MAGIC) die(where, "not an object");
  if (ref->references <= 0) die(where, "already released");
  if (type && ref->type != type) die(where, "wrong type");
  return ref;
}

static long width(int type) {
  return type == STRING ? 2 : type == DATA ? 1
       : type == ARRAY || type == DICTIONARY || type == URL ? (long)sizeof(Ref) : 0;
}

static Ref make(int type, int64_t a, int64_t b, long count, const void *content) {
  Ref ref = malloc(sizeof *ref);
  *ref = (Object){MAGIC, type, 1, a, b, count, count ? calloc(count, width(type)) : NULL};
  if (content && count) memcpy(ref->payload, content, count * width(type));
  live++;
  return ref;
}

long StandInLiveObjects(void) { return live; }

Ref CFRetain(Ref ref) { NEED(ref, 0)->references++; return ref; }

/* The header is never freed, so that a later use is caught. */
void CFRelease(Ref ref) {
  if (--NEED(ref, 0)->references) return;
  if (width(ref->type) == sizeof(Ref))
    for (long i = 0; i < ref->count; i++) CFRelease(ITEMS(ref)[i]);
  free(ref->payload);
  live--;
}

/* ---- The wire: a tag, two longs, a count, then the payload. ---- */

static void put(FILE *out, Ref ref) {
  int64_t head[] = {ref->type, ref->a, ref->b, ref->count};
  fwrite(head, sizeof head, 1, out);
  if (width(ref->type) == sizeof(Ref))
    for (long i = 0; i < ref->count; i++) put(out, ITEMS(ref)[i]);
  else if (ref->count)
    fwrite(ref->payload, width(ref->type), ref->count, out);
}

static Ref get(FILE *in) {
  int64_t head[4];
  if (fread(head, sizeof head, 1, in) != 1) return NULL;
  Ref ref = make(head[0], head[1], head[2], head[3], NULL);
  if (width(ref->type) == sizeof(Ref)) {
    for (long i = 0; i < ref->count; i++)
      if (!(ITEMS(ref)[i] = get(in))) return NULL;
  } else if (ref->count && fread(ref->payload, width(ref->type), ref->count, in) != (size_t)ref->count) {
    return NULL;
  }
  return ref;
}

static pthread_mutex_t wire = PTHREAD_MUTEX_INITIALIZER;
static FILE *from_server, *to_server;
static const char *own_path;

/* Each stand-in has its own copy of this file, beside a link to its socket. */
static void connect_once(void) {
  if (to_server) return;
  Dl_info self;
  if (!own_path && dladdr((void *)connect_once, &self)) own_path = self.dli_fname;
  char *real = realpath(own_path, NULL), link[4096];
  snprintf(link, sizeof link, "%s/socket", dirname(real));
  free(real);
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  REQUIRE(readlink(link, address.sun_path, sizeof address.sun_path - 1) > 0);
  int fd = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connect(fd, (struct sockaddr *)&address, sizeof address)) { close(fd); return; }
  from_server = fdopen(fd, "r");
  to_server = fdopen(dup(fd), "w");
}

static Ref number(int64_t value) { return make(NUMBER, value, 0, 0, NULL); }
static Ref bytes(const char *text) { return make(DATA, 0, 0, strlen(text), text); }

/* Takes over the arguments. Returns the status; the value, if it is wanted, is the caller's. */
static int call(const char *name, long count, Ref *arguments, Ref *value) {
  Ref request = make(ARRAY, 0, 0, count + 1, NULL);
  ITEMS(request)[0] = bytes(name);
  for (long i = 0; i < count; i++) ITEMS(request)[i + 1] = arguments[i];
  pthread_mutex_lock(&wire);
  connect_once();
  Ref reply = NULL;
  if (to_server) {
    put(to_server, request);
    fflush(to_server);
    reply = get(from_server);
  }
  pthread_mutex_unlock(&wire);
  CFRelease(request);
  if (!reply) return -25204;
  int status = ITEMS(reply)[0]->a;
  if (value && status == 0) *value = ITEMS(reply)[1]->type == NUL ? NULL : CFRetain(ITEMS(reply)[1]);
  CFRelease(reply);
  return status;
}

#define CALL(value, ...) \
  call(__func__, sizeof((Ref[]){__VA_ARGS__}) / sizeof(Ref), (Ref[]){__VA_ARGS__}, value)
#define ARG(ref, type) CFRetain(NEED(ref, type))

#ifdef PROGRAM

int main(int argc, char **argv) {
  own_path = argv[0];
  const char *name = strrchr(argv[0], '/') + 1;
  if (!strcmp(name, "Perplexity")) {
    while (getchar() != EOF) {}
    return 0;
  }
  if (!strcmp(name, "misuse")) {
    Ref text = make(STRING, 0, 0, 0, NULL);
    if (!strcmp(argv[1], "null")) CFRelease(NULL);
    if (!strcmp(argv[1], "type")) NEED(text, ARRAY);
    CFRelease(text);
    if (!strcmp(argv[1], "twice")) CFRelease(text);
    return 0;
  }
  Ref words[argc], reply;
  for (int i = 0; i < argc; i++) words[i] = bytes(i ? argv[i] : name);
  if (call("run", argc, words, &reply)) return 127;
  for (int fd = 1; fd <= 2; fd++)
    if (ITEMS(reply)[fd]->count)
      fwrite(ITEMS(reply)[fd]->payload, 1, ITEMS(reply)[fd]->count, fd == 1 ? stdout : stderr);
  return ITEMS(reply)[0]->a;
}

#else

/* ---- CoreFoundation. Type ids need all 64 bits, and differ from one process to the next. ---- */

static unsigned long type_id(int type) { return ((unsigned long)type << 32) + getpid(); }

unsigned long CFGetTypeID(Ref ref) { return type_id(NEED(ref, 0)->type); }
unsigned long CFStringGetTypeID(void) { return type_id(STRING); }
unsigned long CFArrayGetTypeID(void) { return type_id(ARRAY); }
unsigned long CFNumberGetTypeID(void) { return type_id(NUMBER); }
unsigned long CFBooleanGetTypeID(void) { return type_id(BOOLEAN); }
unsigned long CFURLGetTypeID(void) { return type_id(URL); }
unsigned long CFDataGetTypeID(void) { return type_id(DATA); }
unsigned long AXUIElementGetTypeID(void) { return type_id(ELEMENT); }
unsigned long AXValueGetTypeID(void) { return type_id(AX_ERROR); }

Boolean CFEqual(Ref x, Ref y) {
  NEED(x, 0), NEED(y, 0);
  return TRUTH(x->type == y->type && x->a == y->a && x->b == y->b && x->count == y->count
               && (!x->count || !memcmp(x->payload, y->payload, x->count * width(x->type))));
}

Ref CFStringCreateWithCharacters(void *allocator, const uint16_t *units, long count) {
  REQUIRE(!allocator && count >= 0 && (units || !count));
  return make(STRING, 0, 0, count, units);
}

long CFStringGetLength(Ref string) { return NEED(string, STRING)->count; }

void CFStringGetCharacters(Ref string, CFRange range, uint16_t *out) {
  NEED(string, STRING);
  REQUIRE(range.location >= 0 && range.length >= 0 && range.location + range.length <= string->count);
  if (range.length) memcpy(out, (uint16_t *)string->payload + range.location, 2 * range.length);
}

Ref CFArrayCreate(void *allocator, Ref *values, long count, const void *callbacks) {
  REQUIRE(!allocator && callbacks == kCFTypeArrayCallBacks);
  for (long i = 0; i < count; i++) CFRetain(values[i]);
  return make(ARRAY, 0, 0, count, values);
}

long CFArrayGetCount(Ref array) { return NEED(array, ARRAY)->count; }

Ref CFArrayGetValueAtIndex(Ref array, long index) {
  REQUIRE(index >= 0 && index < NEED(array, ARRAY)->count);
  return ITEMS(array)[index];
}

Boolean CFNumberGetValue(Ref ref, long type, void *out) {
  NEED(ref, NUMBER);
  REQUIRE(type == 3 || type == 4 || type == 6);
  if (type == 3) *(int32_t *)out = ref->a;
  if (type == 4) *(int64_t *)out = ref->a;
  if (type == 6) *(double *)out = ref->a;
  return TRUTH(1);
}

Boolean CFBooleanGetValue(Ref ref) { return TRUTH(NEED(ref, BOOLEAN)->a); }
Ref CFURLGetString(Ref url) { return ITEMS(NEED(url, URL))[0]; }

Ref CFDictionaryGetValue(Ref dictionary, Ref key) {
  for (long i = 0; i < NEED(dictionary, DICTIONARY)->count; i += 2)
    if (CFEqual(ITEMS(dictionary)[i], key) & 1) return ITEMS(dictionary)[i + 1];
  return NULL;
}

Ref CFDataCreate(void *allocator, const uint8_t *content, long count) {
  REQUIRE(!allocator && count >= 0);
  return make(DATA, 0, 0, count, content);
}

long CFDataGetLength(Ref data) { return NEED(data, DATA)->count; }
const uint8_t *CFDataGetBytePtr(Ref data) { return NEED(data, DATA)->payload; }

Boolean CFPreferencesAppSynchronize(Ref application) { return TRUTH(NEED(application, STRING)); }

Ref CFPreferencesCopyAppValue(Ref key, Ref application) {
  Ref value = NULL;
  CALL(&value, ARG(application, STRING), ARG(key, STRING));
  return value;
}

/* ---- Accessibility. An element is a pid and an id, and each copy has a new address. ---- */

Boolean AXIsProcessTrusted(void) { return TRUTH(CALL(NULL, number(0)) == 0); }
Ref AXUIElementCreateApplication(pid_t pid) { return make(ELEMENT, pid, 0, 0, NULL); }
Ref AXUIElementCreateSystemWide(void) { return make(ELEMENT, 0, 0, 0, NULL); }

int AXUIElementSetMessagingTimeout(Ref element, float seconds) {
  REQUIRE(seconds >= 0.01f && seconds <= 60);
  return NEED(element, ELEMENT) ? 0 : -25201;
}

int AXUIElementCopyMultipleAttributeValues(Ref element, Ref names, uint32_t options, Ref *out) {
  REQUIRE(out && options == 0);
  for (long i = 0; i < NEED(names, ARRAY)->count; i++) NEED(ITEMS(names)[i], STRING);
  return CALL(out, ARG(element, ELEMENT), ARG(names, ARRAY));
}

/* The only AXValue here is an error, which is type 5. */
Boolean AXValueGetValue(Ref value, uint32_t type, void *out) {
  NEED(value, AX_ERROR);
  if (type == 5) *(int32_t *)out = value->a;
  return TRUTH(type == 5);
}

int AXUIElementCopyActionNames(Ref element, Ref *out) {
  REQUIRE(out);
  return CALL(out, ARG(element, ELEMENT));
}

int AXUIElementSetAttributeValue(Ref element, Ref name, Ref value) {
  return CALL(NULL, ARG(element, ELEMENT), ARG(name, STRING), ARG(value, 0));
}

int AXUIElementPerformAction(Ref element, Ref action) {
  return CALL(NULL, ARG(element, ELEMENT), ARG(action, STRING));
}

/*
 * ---- Pasteboards. A reference holds the change it last saw (a) and the one it made (b). Each
 * pasteboard counts its changes in a range of its own, so a count also says which one is meant.
 */

static int64_t take_number(Ref ref) {
  int64_t value = ref ? ref->a : 0;
  if (ref) CFRelease(ref);
  return value;
}

#define SEEN(board) number(NEED(board, PASTEBOARD)->a)

static int64_t change_count(Ref board) {
  Ref count = NULL;
  CALL(&count, SEEN(board));
  return take_number(count);
}

int PasteboardCreate(Ref name, Ref *out) {
  Ref range = NULL;
  int status = CALL(&range, ARG(name, STRING));
  int64_t start = take_number(range);
  if (!status) *out = make(PASTEBOARD, start, start, 0, NULL);
  return status;
}

uint32_t PasteboardSynchronize(Ref board) {
  int64_t now = change_count(board), seen = board->a;
  board->a = now;
  return (now != seen ? 1 : 0) | (now == board->b ? 2 : 0);
}

int PasteboardClear(Ref board) {
  Ref count = NULL;
  int status = CALL(&count, SEEN(board));
  if (!status) board->a = board->b = take_number(count);
  return status;
}

int PasteboardGetItemCount(Ref board, unsigned long *out) {
  Ref count = NULL;
  int status = CALL(&count, SEEN(board));
  if (!status) *out = take_number(count);
  return status;
}

int PasteboardGetItemIdentifier(Ref board, long index, void **out) {
  Ref id = NULL;
  int status = CALL(&id, SEEN(board), number(index));
  if (!status) *out = (void *)take_number(id);
  return status;
}

int PasteboardCopyItemFlavors(Ref board, void *item, Ref *out) {
  return CALL(out, SEEN(board), number((int64_t)item));
}

int PasteboardGetItemFlavorFlags(Ref board, void *item, Ref type, uint32_t *out) {
  Ref flags = NULL;
  int status = CALL(&flags, SEEN(board), number((int64_t)item), ARG(type, STRING));
  if (!status) *out = take_number(flags);
  return status;
}

/* Status 1 means that the flavour's owner has not answered yet. The call has no time limit. */
int PasteboardCopyItemFlavorData(Ref board, void *item, Ref type, Ref *out) {
  int status;
  while ((status = CALL(out, SEEN(board), number((int64_t)item), ARG(type, STRING))) == 1) usleep(20000);
  return status;
}

int PasteboardPutItemFlavor(Ref board, void *item, Ref type, Ref data, uint32_t flags) {
  REQUIRE(flags < 0x100);
  return CALL(NULL, number(NEED(board, PASTEBOARD)->b), number((int64_t)item), ARG(type, STRING),
              ARG(data, DATA));
}

/* ---- CoreGraphics and libSystem. ---- */

Ref CGSessionCopyCurrentDictionary(void) {
  Ref session = NULL;
  CALL(&session, number(0));
  return session;
}

/* It starts with Command held, as if the user were typing. */
Ref CGEventCreateKeyboardEvent(void *source, uint16_t key, uint8_t down) {
  REQUIRE(!source && down <= 1);
  return make(EVENT, key * 2 + down, 0x100000, 0, NULL);
}

void CGEventSetFlags(Ref event, uint64_t flags) { NEED(event, EVENT)->b = flags; }

void CGEventPostToPid(pid_t pid, Ref event) {
  NEED(event, EVENT);
  CALL(NULL, number(pid), number(event->a / 2), number(event->a % 2), number(event->b));
}

pid_t responsibility_get_pid_responsible_for_pid(pid_t pid) {
  Ref responsible = NULL;
  return CALL(&responsible, number(pid)) ? -1 : take_number(responsible);
}

#endif
