# The messages of a carom trace, format versions 1 and 2. docs/trace-format.md describes the file
# around them and what their values mean. Fields may be added; none may be changed or removed.

@0xc7a1d6f04be2935d;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("carom::wire");

struct Column {
  # 64-bit values, whose number the enclosing message gives; for doubles, their IEEE 754 bits.
  # Plane k is byte k of every value, where byte 0 is the least significant. A column that is left
  # out is all zeros.

  stored @0 :UInt8;  # Bit k is set if plane k is in `planes`.
  fill @1 :UInt64;   # Gives the bytes of the other planes, which are the same in every value.
  planes @2 :Data;   # The stored planes, one after another, the lowest first.
}

struct Vectors {
  x @0 :Column;
  y @1 :Column;
}

struct Vector {
  x @0 :Float64;
  y @1 :Float64;
}

struct Number {
  # A double that may be left out.
  value @0 :Float64;
}

struct Header {
  engineVersion @0 :UInt32;
  stretchSize @1 :UInt32;  # Where the engine cuts stretches. Only resuming needs it.
  scene @2 :Scene;
  eras @3 :List(Era);      # Of the earlier engines whose run this one carried on, in order.

  live @4 :Bool;
  # A program steered the run. Its scene is this one with the bodies that stretches add, and the
  # inputs that they list.

  struct Era {
    epochs @0 :UInt64;  # Of the run, up to the keyframe at which the next engine took over.
    until @1 :Float64;  # The time of that keyframe.
    engineVersion @2 :UInt32;
  }
}

struct Scene {
  world @0 :World;
  bodies @1 :Bodies;
  names @2 :List(Name);    # By body, rising.
  inputs @3 :List(Input);  # Scripted ones. Those of live play exist only as events.
  queries @4 :List(Query);
  player @5 :Player;       # May be left out.
  until @6 :Number;        # The scene's own, which need not be where the trace ends.
  gui @7 :Bool;
  expectations @8 :List(Expectation);

  struct World {
    size @0 :Vector;
    boundary @1 :UInt8;  # 0 walls, 1 wrap, 2 open.
    gravity @2 :Vector;
    gravityConstant @3 :Float64;
    softening @4 :Float64;
    tolerance @5 :Number;
    drag @6 :Float64;
    restitution @7 :Float64;
    softSpeed @8 :Float64;
    friction @9 :Float64;
    rotation @10 :Bool;
    rollingResistance @11 :Float64;
    deceleration @12 :Float64;
  }

  struct Bodies {
    traits @0 :Data;
    # A byte a body, so its length is their number. Bits 0 and 1 are the shape: 0 disc, 1 box,
    # 2 segment. Bit 2 is `fixed`, bit 3 `falls` and bit 4 `collides`. The rest are 0.

    positions @1 :Vectors;
    velocities @2 :Vectors;
    radii @3 :Column;
    masses @4 :Column;
    sizes @5 :Vectors;
    froms @6 :Vectors;
    tos @7 :Vectors;
    restitutions @8 :Column;
    frictions @9 :Column;
    colors @10 :Column;  # Integers, 0xRRGGBB.
    rollingResistances @11 :Column;
    spins @12 :Column;
    inertias @13 :Column;  # 0 stands for that of a uniform disc.

    roles @14 :Column;
    # Integers. Bit 0 is `kinematic`, bit 1 `one_way`, bit 2 `sensor` and bit 3 `removes`. Bit 4 is
    # set if the body is not in the world until an event adds it.

    hits @15 :Column;  # Integers; 0 for no limit.
  }

  struct Name {
    body @0 :UInt32;
    text @1 :Data;  # UTF-8.
  }

  struct Input {
    time @0 :Float64;
    body @1 :UInt32;
    kind @2 :UInt8;  # 0 kick, 1 run, 2 jump, 3 velocity, 4 add, 5 remove.
    run @3 :Int8;
    kickX @4 :Float64;  # The kick, or the velocity.
    kickY @5 :Float64;
  }

  struct Query {
    time @0 :Float64;
    body @1 :Int64;
  }

  struct Expectation {
    time @0 :Float64;
    body @1 :UInt32;
    gone @2 :Bool;
    low @3 :Vector;  # The corners of `inside`. Both may be left out.
    high @4 :Vector;
  }

  struct Player {
    body @0 :UInt32;
    kick @1 :Vector;
    window @2 :Number;
    runSpeed @3 :Float64;
    jumpSpeed @4 :Float64;
  }
}

struct Keyframe {
  timeHigh @0 :Float64;
  timeLow @1 :Float64;
  positions @2 :Vectors;  # These three have a value for each body that has changed.
  residues @3 :Vectors;
  velocities @4 :Vectors;
  carryCount @5 :UInt32;
  carry @6 :Column;       # Doubles that only the engine reads, to resume.
  velocityResidues @7 :Vectors;  # One for each body; left out unless the epoch before was compensated.
  angles @8 :Column;  # These two have a value for each body, in a world with rotation.
  spins @9 :Column;

  unchanged @10 :Column;
  # An integer for each body: 1 if its position and velocity are those of the scene, with no
  # residue; 2 if it is not in the world; and else 0.

  joined @11 :UInt32;
  # By how many the roster has grown since time 0. "Each body" above is each of the roster.
}

struct Numbers {
  # Series of doubles or of vectors, each stored against a prediction.

  heads @0 :Data;         # A varint a series.
  slopes @1 :Data;        # A signed varint for each scaled series of more than one value.
  widths @2 :List(Data);  # Up to four streams of bytes.
  bits @3 :Data;
  exact @4 :Vectors;      # Doubles are in `x` alone.
  exactCount @5 :UInt32;
}

struct Stretch {
  epochStartHigh @0 :Float64;  # Of the epoch that is under way as the stretch begins.
  epochStartLow @1 :Float64;
  digest @2 :UInt64;           # Of the offsets of its events.

  forms @3 :Data;        # A byte for each epoch and each event, in order.
  firsts @4 :Column;     # Integers: the first body of each event that does not replace terms.
  strides @5 :Data;      # Signed varints: that of each other event, less that of the event before.
  partners @6 :Data;     # A byte for each event that has a partner.
  strangers @7 :Column;  # Zigzag integers: each partner that is not a recent one, less the first body.
  counts @8 :Data;       # The small integers of epochs and events.
  ticks @9 :Data;        # Signed varints: the grid of each epoch in which an offset is implied.

  offsets @10 :Numbers;
  lengths @11 :Numbers;
  starts @12 :Numbers;
  kicks @13 :Numbers;
  terms @14 :Numbers;
  velocities @15 :Numbers;
  pushes @16 :Numbers;
  changes @17 :Numbers;
  spins @18 :Numbers;

  inputs @19 :List(Scene.Input);  # Its input events once more. Replay does not need them.

  added @20 :Scene.Bodies;  # In a live trace, those that it adds to the scene. May be left out.
  firstAdded @21 :UInt32;   # The index of the first.
  addedNames @22 :List(Scene.Name);
}

struct StretchOfVersion1 {
  epochStartHigh @0 :Float64;
  epochStartLow @1 :Float64;
  epochs @2 :Epochs;
  events @3 :Events;

  struct Epochs {
    forms @0 :Data;
    # A byte an epoch, so its length is their number. Bit 7 is set if each body gets a kick, and
    # the rest is the number of higher terms that each body gets.

    positions @1 :Column;  # Integers: how many events of the stretch come before the epoch.
    elapsed @2 :Column;
    startsHigh @3 :Column;
    startsLow @4 :Column;
    kicks @5 :Vectors;     # By epoch, then by body.
    terms @6 :Vectors;     # By epoch, then by body, then by rising power.
  }

  struct Events {
    kinds @0 :Data;  # A byte an event, so its length is their number.

    offsetSteps @1 :Column;
    # The bits of each offset, less those of the offset before it, modulo 2^64. Before the first
    # of the stretch stands 0.

    firsts @2 :Column;  # Integers.

    seconds @3 :Column;
    # Integers: the partner, the number of terms, or the direction of a run plus 1; else 0. The
    # walls are 0xFFFFFFF0 to 0xFFFFFFF3. For a bounce, the partner less first, modulo 2^32.

    changesX @4 :Column;  # Of every event but reflect and wrap: its push, change or velocity.
    changesY @5 :Column;  # Of every event but bounce, reflect and wrap.
    terms @6 :Vectors;    # Of the events that replace an arc: by event, then by rising power.
  }
}

struct Index {
  # What the head of each chunk's frame says, in the order of the file.

  kinds @0 :Data;  # A byte a chunk, so its length is their number.
  storedSizes @1 :Column;
  covers @2 :Column;  # Doubles; the other columns are integers.
  listed @3 :Column;
  events @4 :Column;
  epochs @5 :Column;
  inputs @6 :Column;
}
