import asyncio

import pulumi


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        print(args.typ, int(args.inputs["offsetDays"]))
        return args.name, args.inputs

    def call(self, args):
        return {}


asyncio.set_event_loop(asyncio.new_event_loop())
pulumi.runtime.set_mocks(Mocks())


@pulumi.runtime.test
def program():
    import acme_time

    return acme_time.Offset("later", offset_days=7).urn


program()
