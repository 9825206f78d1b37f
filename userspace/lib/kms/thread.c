// SPDX-License-Identifier: MIT
/* The thread of PRESENTSTAT_QUEUE_THREAD: an event loop like any caller's. */
#include <poll.h>

#include "kms/engine.h"
#include "os.h"

static void *run(void *data)
{
	struct ps_engine *engine = data;
	struct pollfd events = { engine->epoll_fd, POLLIN, 0 };
	bool done = false;

	pthread_setname_np(pthread_self(), "presentstat");
	while (!done) {
		poll(&events, 1, -1);
		ps_engine_enter(engine);
		done = engine->stopping || ps_engine_advance(engine);
		ps_engine_leave(engine);
	}
	return NULL;
}

int ps_engine_start_thread(struct ps_engine *engine)
{
	engine->threaded = true;
	return ps_start_thread(&engine->thread, run, engine);
}

void ps_engine_stop_thread(struct ps_engine *engine)
{
	ps_engine_enter(engine);
	engine->stopping = true;
	ps_engine_leave(engine);
	pthread_join(engine->thread, NULL);
}
