// SPDX-License-Identifier: MIT
#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>

#include "cli/util/compress.h"
#include "cli/util/text.h"
#include "common/units.h"

const struct compression *compression_of(const char *path)
{
	/* The quickest levels, since the recorder runs beside what it measures. */
	static const struct compression all[] = {
		{ ".gz", ARCHIVE_FILTER_GZIP, "1" },
		{ ".zst", ARCHIVE_FILTER_ZSTD, "1" },
		{ ".xz", ARCHIVE_FILTER_XZ, "0" },
	};

	for (size_t i = 0; i < COUNT_OF(all); i++) {
		if (text_ends_with(path, all[i].ending))
			return &all[i];
	}
	return NULL;
}

static la_ssize_t collect(struct archive *archive, void *packed, const void *bytes, size_t size)
{
	(void)archive;
	buffer_add_bytes(packed, bytes, size);
	return size;
}

void compress_whole(const struct compression *compression, struct buffer *text)
{
	struct archive_entry *entry = must(archive_entry_new());
	struct archive *archive = must(archive_write_new());
	struct buffer packed = {};

	archive_entry_set_filetype(entry, AE_IFREG);
	if (archive_write_set_format_raw(archive) ||
	    archive_write_add_filter(archive, compression->filter) ||
	    archive_write_set_filter_option(archive, NULL, "compression-level",
					    compression->level) ||
	    archive_write_set_bytes_per_block(archive, 0) ||
	    archive_write_open(archive, &packed, NULL, collect, NULL) ||
	    archive_write_header(archive, entry) ||
	    archive_write_data(archive, text->data, text->length) < 0 ||
	    archive_write_close(archive)) {
		message("cannot compress: %s", archive_error_string(archive));
		exit(EXIT_FAILURE);
	}
	archive_write_free(archive);
	archive_entry_free(entry);
	buffer_free(text);
	*text = packed;
}
