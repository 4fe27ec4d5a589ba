FUSS ?= ../..
# Both `cargo build` and `cargo test` leave the library here.
FUSS_LIB ?= $(abspath $(FUSS))/target/debug/deps

# A fused multiply-add rounds once where other machines, and reference.py, round twice.
override CFLAGS += -std=c99 -O2 -g -Wall -Wextra -ffp-contract=off -I$(FUSS)/bindings/c/include

building: building.c $(FUSS)/bindings/c/include/fuss.h | $(FUSS_LIB)/libfuss_c.so
	$(CC) $(CFLAGS) $< -o $@ -L$(FUSS_LIB) -Wl,-rpath,$(FUSS_LIB) -lfuss_c

$(FUSS_LIB)/libfuss_c.so:
	cargo build --manifest-path $(FUSS)/bindings/c/Cargo.toml
