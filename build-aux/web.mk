# Builds the site with Emscripten. `make web` runs this in a folder of its own, with `top`, `libraries`,
# `sources` and `defines` set.
CC = emcc
page = index.html page.css page.js address.js editor.js engine.js files.js worker.js
exports = _web_start,_web_title,_web_open,_web_resize,_web_press,_web_click,_web_frame

vpath %.c $(top) $(libraries) ..
foreign = $(patsubst $(libraries)/%,%,$(wildcard $(addprefix $(libraries)/,\
    jansson/src/*.c inih/ini.c lz4/lib/lz4.c zstd/lib/common/*.c zstd/lib/decompress/*.c xxhash/xxhash.c)))
own = $(filter-out src/ui/terminal/% src/ui/record/%,$(filter %.c,$(sources))) bundled.c

CPPFLAGS = -I$(top)/src -I. $(addprefix -I$(libraries)/,xxhash jansson/src inih lz4/lib zstd/lib) -MMD
# The engines are built for speed, and all else for size.
optimize = -Os
src/gpu/%.o src/simt/%.o src/timing/%.o src/functional/%.o: optimize = -O2 -msimd128
$(own:.c=.o): CFLAGS = $(defines) -std=c11 -Wall -Wextra $(WERROR) -ffp-contract=off -fno-math-errno -fno-trapping-math
$(foreign:.c=.o): CFLAGS = -w -DHAVE_STDINT_H -DHAVE_UNISTD_H -DZSTD_NO_INLINE -DZSTD_DISABLE_ASM \
    -DHUF_FORCE_DECOMPRESS_X1 -DZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT

site: ../web/warploom.js $(addprefix ../web/,$(page)) ../web/scenarios/list.txt

%.o: %.c | jansson_config.h
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(optimize) -c $< -o $@

jansson_config.h: $(libraries)/jansson/src/jansson_config.h.in
	sed 's/@json_inline@/inline/; s/@json_have_localeconv@/0/; s/@json_have_[a-z_]*@/1/' $< > $@
	touch jansson_private_config.h

# -O2 would run wasm-opt, which is too old in conda-forge. C++ is linked for its demangler.
../web/warploom.js: $(own:.c=.o) $(foreign:.c=.o) $(top)/src/ui/web/imports.js
	@mkdir -p $(@D)
	em++ -O1 -g0 $(filter %.o,$^) -o $@ --js-library $(top)/src/ui/web/imports.js -sEXPORTED_FUNCTIONS=$(exports) \
	    -sEXPORTED_RUNTIME_METHODS=ccall,FS -sEXPORT_ES6 -sENVIRONMENT=worker -sALLOW_MEMORY_GROWTH \
	    -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -sASSERTIONS=0 -sDYNAMIC_EXECUTION=0 --no-entry

../web/%: $(top)/src/ui/web/%
	@mkdir -p $(@D)
	cp -f $< $@

# The lecturer may have filled this in.
../web/scenarios/list.txt:
	@mkdir -p $(@D)
	cat $(top)/src/ui/web/list.txt > $@

.PHONY: site
-include $(own:.c=.d)
